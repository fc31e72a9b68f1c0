import type { Listed, Player } from './player';

type Solution = (player: Player) => Promise<unknown>;

const QUOTED = /"(.*?)"/;
const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
const button = (text: string) => (each: Listed) => each.role === 'button' && each.label === text;
const withIcon = (name: string) => (each: Listed) => each.icon?.split(' ')[0] === name;
const near = (pattern: RegExp) => (each: Listed) =>
  each.role === 'field' && pattern.test(each.caption ?? each.label);
const isNumber = ({ label }: Listed) => /^-?\d+$/.test(label);
const ordinal = (p: Player, noun: string) => Number(p.said(new RegExp(`(\\d+)\\w\\w ${noun}`))[0]) - 1;

const tapQuoted: Solution = (p) => p.tap(button(p.said(QUOTED)[0]));
const tapNamed: Solution = (p) => p.tap(p.said(/button (\w+)/)[0]);
/** Types one answer into the last field, and submits it. */
const answer =
  (textOf: (p: Player) => string): Solution =>
  async (p) => {
    await p.type(p.fields.at(-1), textOf(p));
    await p.submit();
  };

const tick: Solution = async (p) => {
  const [names] = p.said(/^Select (.*) and click/);
  for (const name of names === 'nothing' ? [] : names.split(', ')) await p.tap(name);
  await p.submit();
};

const expandAndSubmit: Solution = async (p) => {
  await p.tap(/^Section/);
  await p.submit();
};

/** Opens each tab or section until the link is there. */
const findLink: Solution = async (p) => {
  const link = button(p.said(QUOTED)[0]);
  for (const { label } of p.all(({ state }) => state.includes('collapsed')))
    if (!p.find(link)) await p.tap(button(label));
  await p.tap(link);
};

async function pickDate(p: Player, field: Listed): Promise<void> {
  const [month, day, year] = p.said(/(\d+)\/(\d+)\/(\d+)/).map(Number);
  await p.tap(field);
  for (;;) {
    const [name, shownYear] = p.find(/^[A-Z][a-z]+\s\d{4}$/).label.split(/\s/);
    const ahead = (year - Number(shownYear)) * 12 + month - 1 - MONTHS.indexOf(name);
    if (ahead === 0) return p.tap(button(String(day)));
    await p.tap(ahead > 0 ? /Next/ : /Prev/);
  }
}

const chooseDate: Solution = async (p) => {
  await pickDate(p, p.fields[0]);
  await p.submit();
};

const inbox: Solution = async (p) => {
  const [name] = p.said(/email by (\S+)/);
  const isRow = ({ texts, role }: Listed) => role === 'button' && texts[0] === name;
  const row = await p.scrollTo(isRow);
  // The page draws its senders at random, and may draw one twice.
  p.isAmbiguous = p.all(isRow).length > 1;
  const [, icon] = /the (trash|star) icon/.exec(p.instruction) ?? [];
  if (icon)
    return p.tap(await p.scrollTo((each) => withIcon(icon)(each) && each.index > p.find(isRow).index));
  await p.tap(row);
  const isReply = p.instruction.includes('reply');
  await p.tap(await p.scrollTo(isReply ? /^Reply$/ : /^Forward$/));
  await p.type(p.fields[0], p.said(isReply ? /text "(.*)"/ : /email to (\S+)\.$/)[0]);
  await p.tap(({ id }) => id.startsWith('send'));
};

/** A slider of jQuery UI reports no role. Its value is the next text. */
async function slide(p: Player, id: string, value: number): Promise<void> {
  const slider = (each: Listed) => each.id === id;
  await p.tap(slider);
  const distance = value - Number(p.after(p.find(slider)).label);
  if (distance !== 0)
    await p.act('press', undefined, { key: distance > 0 ? 'right' : 'left', times: Math.abs(distance) });
}

const autocomplete: Solution = async (p) => {
  const [start, end = ''] = p.said(/starts with "(.*?)"(?: and ends with "(.*?)")?/);
  const fits = ({ role, label }: Listed) =>
    role !== 'field' && label.startsWith(start) && label.endsWith(end);
  await p.type(p.fields[0], start);
  if (!p.find(fits)) await p.act('wait', undefined, { duration_ms: 500 });
  await p.tap(fits);
  await p.submit();
};

const searchMovies: Solution = async (p) => {
  const [genre, director, year] = p.said(/for (.*) movies directed by (.*) from year (\d+)/);
  await p.type(near(/genre/i), genre);
  await p.type(near(/director/i), director);
  await p.type(near(/year|date/i), year);
  await p.tap(/^(Submit|Search|Go!?)$/);
};

const copyText =
  (position: (p: Player) => number): Solution =>
  async (p) => {
    const { value } = p.fields.filter((field) => field.value)[position(p)];
    await p.type((field) => field.value === '', value);
    await p.submit();
  };
const minutesOf = (text: string) =>
  /(\d+)h (\d+)m/
    .exec(text)
    .slice(1)
    .reduce((sum, part) => sum * 60 + Number(part), 0);

async function dragTo(p: Player, from: Listed, to: Listed): Promise<void> {
  await p.act('drag_and_drop', from, { to_index: to.index, edge: to.index > from.index ? 'bottom' : 'top' });
}

/** By task. Each reads only the instruction and the element list. */
export const solutions: Record<string, Solution> = {
  'ascending-numbers': async (p) => {
    // The first tap hides the numbers, and each tap removes its own.
    const left = p.list.map(({ label }) => label);
    for (const number of '12345') {
      await p.tap(p.list[left.indexOf(number)]);
      left.splice(left.indexOf(number), 1);
    }
  },
  'buy-ticket': (p) => {
    const tickets = p.all(/^Book for/).map((book) => ({
      book,
      amount: p.instruction.includes('duration')
        ? minutesOf(p.after(book, -1).label)
        : Number(/\d+/.exec(book.label)),
    }));
    tickets.sort((a, b) => a.amount - b.amount);
    return p.tap(tickets.at(/shortest|cheapest/.test(p.instruction) ? 0 : -1).book);
  },
  'choose-date': chooseDate,
  'choose-date-easy': chooseDate,
  'choose-date-medium': chooseDate,
  'choose-list': async (p) => {
    await p.act('select_option', p.ofRole('dropdown')[0], { option: p.said(/^Select (.*) from/)[0] });
    await p.submit();
  },
  'click-button': tapQuoted,
  'click-button-sequence': async (p) => {
    await p.tap('ONE');
    await p.tap('TWO');
  },
  'click-checkboxes': tick,
  'click-checkboxes-large': tick,
  'click-checkboxes-transfer': tick,
  'click-collapsible': expandAndSubmit,
  'click-collapsible-2': findLink,
  'click-dialog': (p) => p.tap('Close'),
  'click-dialog-2': (p) => p.tap(p.said(QUOTED)[0].replace(/^x$/, 'Close')),
  'click-link': tapQuoted,
  'click-menu': async (p) => {
    const path = p.said(/^Select (.*)/)[0].split('>');
    for (const name of path.slice(0, -1)) {
      await p.act('hover', name);
      await p.act('wait', undefined, { duration_ms: 300 });
    }
    await p.tap(path.at(-1));
  },
  'click-option': tick,
  'click-scroll-list': async (p) => {
    for (const name of p.said(/^Select (.*) from/)[0].split(', ')) {
      while (!p.find(name) && (await p.scroll('up')));
      await p.act('tap', await p.scrollTo(name), { modifiers: 'ctrl' });
    }
    await p.submit();
  },
  'click-tab': (p) => p.tap(p.said(/(Tab #\d)/)[0]),
  'click-tab-2': findLink,
  'click-tab-2-easy': findLink,
  'click-tab-2-hard': findLink,
  'click-tab-2-medium': findLink,
  'click-test': (p) => p.tap(p.ofRole('button')[0]),
  'click-test-2': tapNamed,
  'click-test-transfer': tapNamed,
  'copy-paste': copyText(() => 0),
  'copy-paste-2': copyText((p) => ordinal(p, 'text area')),
  'drag-box': async (p) => {
    await p.act('drag_and_drop', 's', { to_index: p.find('L').index });
    await p.submit();
  },
  'drag-items': (p) => {
    const [name, where] = p.said(/^Drag (\S+) (.*)/);
    const [items, item] = [p.list, p.find(name)];
    const at = items.findIndex(({ index }) => index === item.index);
    const places = { top: 0, bottom: items.length - 1, down: at + 1, up: at - 1 };
    const [word] = /top|bottom|down|up|\d/.exec(where);
    return dragTo(p, item, items[places[word] ?? Number(word) - 1]);
  },
  'drag-sort-numbers': async (p) => {
    const sorted = p
      .all(isNumber)
      .map(({ label }) => label)
      .sort((a, b) => Number(a) - Number(b));
    for (const [at, number] of sorted.entries()) {
      const rest = p.all(isNumber).slice(at);
      if (rest[0].label !== number)
        await dragTo(
          p,
          rest.find(({ label }) => label === number),
          rest[0],
        );
    }
    await p.submit();
  },
  'email-inbox': inbox,
  'email-inbox-delete': inbox,
  'email-inbox-forward': inbox,
  'email-inbox-important': inbox,
  'email-inbox-noscroll': inbox,
  'email-inbox-reply': inbox,
  'email-inbox-star-reply': inbox,
  'enter-date': answer((p) => {
    const [month, day, year] = p.said(/(\d+)\/(\d+)\/(\d+)/);
    return `${year}-${month}-${day}`;
  }),
  'enter-password': async (p) => {
    for (const at of [0, 1]) await p.type(p.fields[at], p.said(QUOTED)[0]);
    await p.submit();
  },
  'enter-text': answer((p) => p.said(QUOTED)[0]),
  'enter-text-2': answer((p) =>
    p.said(QUOTED)[0][p.instruction.includes('upper') ? 'toUpperCase' : 'toLowerCase'](),
  ),
  'enter-text-dynamic': answer((p) => p.said(QUOTED)[0]),
  'enter-time': answer((p) => {
    const [hour, minute, half] = p.said(/(\d+):(\d+) (AM|PM)/);
    return `${String((Number(hour) % 12) + (half === 'PM' ? 12 : 0)).padStart(2, '0')}:${minute}`;
  }),
  'find-greatest': async (p) => {
    const cards = () => p.ofRole('button').filter(({ label }) => label !== 'Submit');
    const numbers: number[] = [];
    for (const at of cards().keys()) {
      await p.tap(cards()[at]);
      numbers.push(Number(cards()[at].label));
    }
    const greatest = numbers.indexOf(Math.max(...numbers));
    if (greatest < numbers.length - 1) await p.tap(cards()[greatest]);
    await p.submit();
  },
  'find-word': answer((p) => {
    const words = p.list[0].label.match(/\w+/g);
    return words.at(p.instruction.includes('last word') ? -1 : ordinal(p, 'word'));
  }),
  'focus-text': (p) => p.tap(p.fields[0]),
  'focus-text-2': (p) => p.tap(p.fields[ordinal(p, 'input')]),
  'form-sequence': async (p) => {
    await slide(p, 'slider', Number(p.said(/Select (-?\d+)/)[0]));
    await p.tap(p.ofRole('checkbox')[ordinal(p, 'checkbox')]);
    await p.submit();
  },
  'form-sequence-2': async (p) => {
    await p.tap(p.ofRole('radio')[ordinal(p, 'radio')]);
    await p.type(p.fields[ordinal(p, 'textbox')], p.said(QUOTED)[0]);
    await p.submit();
  },
  'generate-number': async (p) => {
    const [rule, limit] = p.said(/(less|greater|odd|even)\D*(\d*)/);
    const fits = (n: number) =>
      ({ less: n < +limit, greater: n > +limit, odd: n % 2 === 1, even: n % 2 === 0 })[rule];
    do await p.tap('Generate');
    while (!fits(Number(p.find(isNumber).label)));
    await p.submit();
  },
  'grid-coordinate': (p) => p.tap(({ id }) => id === p.said(/(\(.*\))/)[0]),
  'guess-number': async (p) => {
    for (let [low, high] = [0, 9]; ;) {
      const guess = Math.floor((low + high) / 2);
      await answer(() => String(guess))(p);
      if (p.find(/is higher/)) low = guess + 1;
      else if (p.find(/is lower/)) high = guess - 1;
      else return;
    }
  },
  'login-user': async (p) => {
    const [user, password] = p.said(/"(.*?)".*"(.*?)"/);
    await p.type(near(/Username/), user);
    await p.type(near(/Password/), password);
    await p.tap('Login');
  },
  'multi-layouts': searchMovies,
  'multi-orderings': searchMovies,
  'navigate-tree': async (p) => {
    const [name] = p.said(QUOTED);
    while (!p.find(name)) await p.tap(({ icon = '' }) => icon.includes('expandable'));
    await p.tap(name);
  },
  'odd-or-even': async (p) => {
    for (const at of p.all(isNumber).keys()) {
      const number = p.all(isNumber)[at];
      await p.tap(p.after(number, Number(number.label) % 2 === 0 ? 1 : -1));
    }
    await p.submit();
  },
  'phone-book': async (p) => {
    const [name, kind] = p.said(/^Find (\S+) .* their (\w+)/);
    while (!p.find(name)) await p.tap('>');
    await p.tap(p.after(p.find(new RegExp(`^${kind}:`, 'i'))));
  },
  'read-table': answer((p) => p.after(p.find(p.said(/value of (.*) into/)[0])).label),
  'read-table-2': async (p) => {
    for (const at of p.fields.keys())
      await p.type(p.fields[at], p.after(p.find(p.fields[at].caption.replace(/:$/, ''))).label);
    await p.submit();
  },
  'scroll-text': answer((p) =>
    p.fields[0].value.match(/\w+/g).at(p.instruction.includes('last word') ? -1 : 0),
  ),
  'search-engine': async (p) => {
    await p.type(p.fields[0], p.said(QUOTED)[0]);
    await p.tap('Search');
    const results = () => p.all(/^https?:/).map((address) => p.after(address, -1));
    let wanted = ordinal(p, 'search result');
    while (wanted >= results().length) {
      wanted -= results().length;
      await p.tap('>');
    }
    await p.tap(results()[wanted]);
  },
  'simple-algebra': answer((p) => {
    const [left, sign, right, , result] = p.find(/= -?\d+$/).label.split(' ');
    const [known, total] = [Number(left === 'x' ? right : left), Number(result)];
    return String(sign === '+' ? total - known : left === 'x' ? total + known : known - total);
  }),
  'simple-arithmetic': answer((p) => {
    const [a, sign, b] = p.find(/=$/).label.split(' ');
    return String({ '+': +a + +b, '-': +a - +b, x: +a * +b }[sign]);
  }),
  'social-media': async (p) => {
    const [user, action] = p.said(/user (@\S+), click on the "(.*)"/);
    const inPost = (icon: string) => (each: Listed) =>
      withIcon(icon)(each) && each.caption?.includes(`${user} `);
    const isInMenu = !/^(Reply|Retweet|Like)$/.test(action);
    const icon = inPost(isInMenu ? 'more' : action.toLowerCase());
    // Under the pointer an icon loads another image, and has no width until that arrives.
    await p.act('hover', await p.scrollTo(icon));
    await p.tap(icon);
    if (isInMenu) await p.tap(await p.scrollTo(({ label }) => label.startsWith(action)));
  },
  'text-transform': answer((p) =>
    p
      .ofRole('text')
      .map(({ label }) => label)
      .join(''),
  ),
  'unicode-test': tapQuoted,
  'use-autocomplete': autocomplete,
  'use-slider': async (p) => {
    await slide(p, 'slider', Number(p.said(/Select (-?\d+)/)[0]));
    await p.submit();
  },
  'use-slider-2': async (p) => {
    for (const [at, value] of p.said(/\[(\d+),(\d+),(\d+)]/).entries())
      await slide(p, `slider-${at + 1}`, Number(value));
    await p.submit();
  },
  'use-spinner': async (p) => {
    const wanted = Number(p.said(/Select (-?\d+)/)[0]);
    const [up, down] = p.ofRole('button');
    if (wanted !== 0) await p.act('tap', wanted > 0 ? up : down, { times: Math.abs(wanted) });
    await p.submit();
  },
};
