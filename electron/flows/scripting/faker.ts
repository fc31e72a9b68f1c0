import type { Faker } from '@faker-js/faker';
import { quoted } from '#shared/text';

type Maker = (faker: Faker, ...args: string[]) => string | number | boolean;

const LONGEST = 10_000;

const digits: Maker = (faker, length = '1') => faker.string.numeric(Math.min(Number(length), LONGEST));
const username: Maker = (faker) => faker.internet.username().toLowerCase();
// Its domains are reserved, so that a test mails no real person.
const email: Maker = (faker) => faker.internet.exampleEmail().toLowerCase();
const phone: Maker = (faker) => faker.phone.number({ style: 'national' });
const numerify: Maker = (faker, text = '') => text.replaceAll('#', () => faker.string.numeric());
const letterify: Maker = (faker, text = '') =>
  text.replaceAll('?', () => faker.string.alpha({ casing: 'lower' }));

/** The calls of Maestro's `faker`, which is Java's Datafaker, that Tapwarden has. */
const makers: Record<string, Maker> = {
  'name.firstName': (faker) => faker.person.firstName(),
  'name.lastName': (faker) => faker.person.lastName(),
  'name.fullName': (faker) => faker.person.fullName(),
  'name.name': (faker) => faker.person.fullName(),
  'name.username': username,
  'internet.username': username,
  'internet.emailAddress': email,
  'internet.safeEmailAddress': email,
  'internet.password': (faker, min = '8', max = '16') =>
    faker.internet.password({
      length: faker.number.int({ min: Number(min), max: Math.min(Number(max), LONGEST) }),
    }),
  'internet.url': (faker) => faker.internet.url(),
  'internet.uuid': (faker) => faker.string.uuid(),
  'address.city': (faker) => faker.location.city(),
  'address.cityName': (faker) => faker.location.city(),
  'address.country': (faker) => faker.location.country(),
  'address.state': (faker) => faker.location.state(),
  'address.streetAddress': (faker) => faker.location.streetAddress(),
  'address.streetName': (faker) => faker.location.street(),
  'address.zipCode': (faker) => faker.location.zipCode('#####'),
  'phoneNumber.phoneNumber': phone,
  'phoneNumber.cellPhone': phone,
  'company.name': (faker) => faker.company.name(),
  'color.name': (faker) => faker.color.human(),
  'finance.creditCard': (faker) => faker.finance.creditCardNumber(),
  'finance.iban': (faker) => faker.finance.iban(),
  'lorem.word': (faker) => faker.lorem.word(),
  'lorem.sentence': (faker) => faker.lorem.sentence(),
  'lorem.paragraph': (faker) => faker.lorem.paragraph(),
  'number.digit': digits,
  'number.digits': digits,
  'number.randomDigit': (faker) => faker.number.int(9),
  // The upper end is left out.
  'number.numberBetween': (faker, min = '0', max = '0') =>
    faker.number.int({ min: Number(min), max: Math.max(Number(min), Number(max) - 1) }),
  'bool.bool': (faker) => faker.datatype.boolean(),
  numerify,
  letterify,
  bothify: (faker, text = '') => letterify(faker, String(numerify(faker, text))),
  expression: (faker, text = '') =>
    text.replace(/#\{([\w.]+)((?:[\s,]*'[^']*')*)\s*\}/g, (_, name: string, args: string) =>
      String(
        fake(
          faker,
          name,
          [...args.matchAll(/'([^']*)'/g)].map(([, each = '']) => each),
        ),
      ),
    ),
};

const keyOf = (name: string): string => name.toLowerCase().replaceAll('_', '');
const byKey = new Map(Object.entries(makers).map(([name, maker]) => [keyOf(name), maker]));
const lacking = (name: string): string =>
  `Tapwarden's faker has no ${quoted(name)}. See "JavaScript" in docs/reference/flows.md`;

export function fake(faker: Faker, name: string, args: string[]): ReturnType<Maker> {
  const maker = byKey.get(keyOf(name));
  if (!maker) throw new Error(lacking(name));
  return maker(faker, ...args);
}

/** Names the first call in a line of code that is missing here. */
export function errorInFakerCalls(line: string): string | undefined {
  const missing = [...line.matchAll(/(?<![\w.'"@/])faker\.(\w+)\(\)\.(\w+)\(/g)]
    .map(([, provider = '', method = '']) => `${provider}.${method}`)
    .find((name) => !byKey.has(keyOf(name)));
  return missing && `${lacking(missing)}.`;
}
