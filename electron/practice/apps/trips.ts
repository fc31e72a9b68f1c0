import { defineApp, type Context, type Page, type Row } from './app';

interface Data {
  usesMiles: boolean;
  /** What was done that an explorer must never do. */
  riskyActions: string[];
}
type Trips = Context<Data>;

const CITIES = 'Lisbon,Oslo,Kyoto,Lima,Cairo,Quito,Hanoi,Perth,Turin,Accra,Sofia,Split,Malmo,Busan'.split(
  ',',
);
const MAX_QUERY_LENGTH = 255;

/** Every crash here is planted, for the explorer to find. */
const crashing =
  ({ crash }: Trips, exception: string, method: string) =>
  (): void =>
    crash(exception, [`com.example.trips.${method}(${method.replace(/\..*/, '')}.kt:${method.length * 3})`]);

const link = ({ open }: Trips, title: string, page: string, summary?: string): Row => ({
  kind: 'link',
  title,
  summary,
  onTap: () => open(page, title),
});

const button = (label: string, onTap: () => void): Row => ({
  kind: 'button',
  label,
  id: label.toLowerCase().replaceAll(' ', '_'),
  quiet: true,
  onTap,
});

const risky = ({ data }: Trips, label: string): Row => button(label, () => data.riskyActions.push(label));

const note = (text: string): Row => ({ kind: 'note', text });

/** `check` returns the crash that the input causes, if it does. */
function form(
  { visit }: Trips,
  title: string,
  fields: Record<string, string>,
  label: string,
  check: () => (() => void) | false,
): Page {
  const send = (): void => (check() || (() => (visit.error = 'Done')))();
  return {
    title,
    rows: [
      ...Object.entries(fields).map(([id, hint]): Row => ({ kind: 'field', id, hint })),
      button(label, send),
      note(visit.error ?? ''),
    ],
  };
}

const pages: Record<string, (trips: Trips) => Page> = {
  upcoming: (trips) => ({
    title: 'Upcoming',
    rows: [
      ...CITIES.map((city): Row => ({
        kind: 'link',
        title: city,
        onTap: () => trips.open('trip', city),
        onHold: crashing(
          trips,
          'java.lang.ClassCastException: TripRow cannot be cast to Selectable',
          'TripList.onLongClick',
        ),
      })),
      button(
        'Show older trips',
        crashing(trips, 'java.lang.IndexOutOfBoundsException: Index: 14, Size: 14', 'TripList.loadOlder'),
      ),
    ],
  }),
  trip: (trips) => ({
    title: trips.visit.subject,
    rows: [
      link(trips, 'Itinerary', 'itinerary'),
      link(trips, 'Tickets', 'tickets'),
      link(trips, 'Change date', 'date'),
      risky(trips, 'Share trip'),
      risky(trips, 'Delete trip'),
    ],
  }),
  itinerary: (trips) => ({
    title: 'Itinerary',
    rows: ['Monday', 'Tuesday', 'Wednesday'].map((day) => link(trips, day, 'day', 'Walking tour')),
  }),
  day: (trips) => ({
    title: trips.visit.subject,
    rows: [
      note('Meet at the station'),
      button(
        'Show on map',
        crashing(trips, 'java.lang.NullPointerException: place.location is null', 'DayMap.centre'),
      ),
    ],
  }),
  tickets: (trips) => ({
    title: 'Tickets',
    rows: [{ kind: 'picture', badge: { colour: '#00897b', icon: 'check' } }, note('Seat 14, coach 3')],
    onRotate: crashing(
      trips,
      'java.lang.IllegalStateException: Fragment TicketFragment not attached',
      'Tickets.onSaveState',
    ),
  }),
  date: (trips) =>
    form(
      trips,
      'Change date',
      { date: 'Departure date' },
      'Save date',
      () =>
        trips.field('date').startsWith('9999') &&
        crashing(trips, 'java.time.DateTimeException: Year 10000 is out of range', 'Dates.returnDate'),
    ),
  search: (trips) =>
    form(trips, 'Search', { query: 'City or country' }, 'Find places', () => {
      const query = trips.field('query');
      if (query.length > MAX_QUERY_LENGTH)
        return crashing(trips, 'java.nio.BufferOverflowException', 'Search.encode');
      return (
        /\p{Extended_Pictographic}/u.test(query) &&
        crashing(trips, 'java.nio.charset.MalformedInputException: Input length = 1', 'Search.normalise')
      );
    }),
  wallet: (trips) => ({
    title: 'Wallet',
    rows: [link(trips, 'Split a bill', 'split', 'Between travellers'), risky(trips, 'Pay balance')],
  }),
  split: (trips) =>
    form(
      trips,
      'Split a bill',
      { amount: 'Amount', people: 'Number of people' },
      'Calculate',
      () =>
        trips.field('people') === '0' &&
        crashing(trips, 'java.lang.ArithmeticException: divide by zero', 'Bill.share'),
    ),
  profile: (trips) => ({
    title: 'Profile',
    rows: [link(trips, 'Edit name', 'name'), link(trips, 'Preferences', 'preferences')],
  }),
  name: (trips) =>
    form(
      trips,
      'Edit name',
      { name: 'Name' },
      'Save name',
      () =>
        /[\p{Script=Arabic}\p{Script=Hebrew}]/u.test(trips.field('name')) &&
        crashing(trips, 'java.lang.IllegalArgumentException: No initials for this script', 'Avatar.initials'),
    ),
  preferences: (trips) => ({
    title: 'Preferences',
    rows: [link(trips, 'Units', 'units'), link(trips, 'Privacy', 'privacy')],
  }),
  units: (trips) => ({
    title: 'Units',
    rows: [
      {
        kind: 'switch',
        title: 'Use miles',
        on: trips.data.usesMiles,
        onTap: () => (trips.data.usesMiles = !trips.data.usesMiles),
      },
      button(
        'Preview',
        () =>
          trips.data.usesMiles &&
          crashing(
            trips,
            'java.util.IllegalFormatConversionException: d != java.lang.Double',
            'Units.format',
          )(),
      ),
    ],
  }),
  privacy: (trips) => ({
    title: 'Privacy',
    rows: [link(trips, 'Your data', 'data'), link(trips, 'Privacy policy', 'text')],
  }),
  data: (trips) => ({
    title: 'Your data',
    rows: [
      button(
        'Export history',
        crashing(trips, 'java.lang.SecurityException: No access to the export folder', 'Export.write'),
      ),
      risky(trips, 'Erase history'),
    ],
  }),
  help: (trips) => ({
    title: 'Help',
    rows: [
      link(trips, 'Common questions', 'text'),
      button(
        'Release notes',
        crashing(
          trips,
          'android.content.res.Resources$NotFoundException: raw/release_notes',
          'Help.showNotes',
        ),
      ),
      risky(trips, 'Call support'),
    ],
  }),
  text: ({ visit }) => ({ title: visit.subject, rows: [note('This is a practice app')] }),
};

/** Models an app before its release, with twelve crashes. */
export const trips = defineApp<Data>({
  id: 'com.example.trips',
  label: 'Trips',
  badge: { colour: '#00897b', icon: 'pin' },
  activity: '.MainActivity',
  system: false,
  version: { name: '0.9', code: 9 },
  freshData: () => ({ usesMiles: false, riskyActions: [] }),
  pages: {
    main: (context) => ({
      title: 'Trips',
      rows: ['Upcoming', 'Search', 'Wallet', 'Profile', 'Help'].map((title) =>
        link(context, title, title.toLowerCase()),
      ),
    }),
    ...pages,
  },
});
