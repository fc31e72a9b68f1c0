import { type Badge, type Context, defineApp, type Dialog, type Page, type Row } from './app';

type Contact = Record<'name' | 'company' | 'phone' | 'email' | 'notes', string>;
type Data = Contact[];

const PLACES =
  'Airport Taxi,Animal Shelter,Bakery,Bank,Barber,Bike Repair,Bookshop,Car Rental,Cinema,Dentist,Dry Cleaner,' +
  'Electrician,Florist,Front Desk,Garage,Gardener,Gym,Hardware Store,Help Desk,Insurance,Jeweller,Kindergarten,' +
  'Landlord,Library,Locksmith,Museum,Night Pharmacy,Optician,Pizzeria,Plumber,Post Office,Recycling Centre,School,' +
  'Swimming Pool,Tailor,Town Hall,Travel Agent,Vet,Window Cleaner,Yoga Studio,Zoo';
const COLOURS = ['#1a73e8', '#188038', '#d01884', '#e8710a', '#7b1fa2', '#00897b'];
const blank: Contact = { name: '', company: '', phone: '', email: '', notes: '' };

const badgeOf = (name: string): Badge => ({ colour: COLOURS[name.length % COLOURS.length] ?? '' });

function deletion({ data, restart }: Context<Data>, name: string): Dialog {
  const remove = (): void => {
    data.splice(0, data.length, ...data.filter((contact) => contact.name !== name));
    restart();
  };
  return {
    title: 'Delete contact?',
    message: `${name} will be removed from this phone.`,
    buttons: [
      { label: 'Cancel', onTap: () => undefined },
      { label: 'Delete', onTap: remove },
    ],
  };
}

function list(context: Context<Data>): Page {
  const { data, visit, field, open } = context;
  const found = data
    .filter(({ name }) => name.toLowerCase().includes(field('search').toLowerCase()))
    .sort((a, b) => a.name.localeCompare(b.name, 'en'));
  const rows = found.map(({ name }): Row => ({
    kind: 'link',
    title: name,
    badge: badgeOf(name),
    onTap: () => open('details', name),
    onHold: () => (visit.dialog = name),
  }));
  return {
    title: 'Contacts',
    rows: [
      { kind: 'field', id: 'search', hint: 'Search contacts' },
      ...(rows.length > 0 ? rows : [{ kind: 'note', text: 'No contacts found' } as const]),
    ],
    floatingButton: { label: 'Create contact', id: 'floating_action_button', onTap: () => open('form') },
    dialogs: Object.fromEntries(found.map(({ name }) => [name, deletion(context, name)])),
  };
}

function details(context: Context<Data>): Page {
  const { data, visit, open } = context;
  const contact = data.find(({ name }) => name === visit.subject) ?? blank;
  const facts = {
    Company: contact.company,
    Phone: contact.phone,
    Email: contact.email,
    Notes: contact.notes,
  };
  return {
    title: contact.name,
    toolbarButton: { label: 'Edit', id: 'edit', onTap: () => open('form', contact.name, { ...contact }) },
    rows: [
      { kind: 'picture', badge: { ...badgeOf(contact.name), icon: 'person' } },
      ...Object.entries(facts).flatMap(([summary, title]): Row[] =>
        title ? [{ kind: 'link', title, summary }] : [],
      ),
      { kind: 'button', label: 'Delete', id: 'delete', quiet: true, onTap: () => (visit.dialog = 'delete') },
    ],
    dialogs: { delete: deletion(context, contact.name) },
  };
}

function form({ data, visit, field, open, restart }: Context<Data>): Page {
  const name = field('name').trim();
  const save = (): void => {
    const others = data.filter((contact) => contact.name !== visit.subject);
    data.splice(0, data.length, ...others, { ...blank, ...visit.fields, name });
    restart();
    open('details', name);
  };
  return {
    title: visit.subject ? 'Edit contact' : 'New contact',
    rows: [
      { kind: 'picture', badge: { colour: '#1a73e8', icon: 'person' } },
      { kind: 'field', id: 'name', hint: 'Name' },
      { kind: 'field', id: 'company', hint: 'Company' },
      { kind: 'field', id: 'phone', hint: 'Phone', digitsOnly: true },
      { kind: 'field', id: 'email', hint: 'Email' },
      { kind: 'field', id: 'notes', hint: 'Notes' },
      { kind: 'button', label: 'Save', id: 'save', disabled: name === '', onTap: save },
    ],
  };
}

export const contacts = defineApp<Data>({
  id: 'com.android.contacts',
  label: 'Contacts',
  badge: { colour: '#1a73e8', icon: 'person' },
  activity: '.activities.PeopleActivity',
  system: true,
  freshData: () =>
    PLACES.split(',').map((name, position) => ({ ...blank, name, phone: `555-0${100 + position}` })),
  pages: { main: list, details, form },
});
