import { faker } from '@faker-js/faker/locale/en';
import { expose } from '../../system/thread';

export const jobs = expose({
  text: (length: number): string => faker.string.alpha({ length, casing: 'lower' }),
  number: (length: number): string => faker.string.numeric({ length, allowLeadingZeros: false }),
  email: (): string => faker.internet.exampleEmail().toLowerCase(),
  person: (): string => `${faker.person.firstName()} ${faker.person.lastName()}`,
  city: (): string => faker.location.city(),
  country: (): string => faker.location.country(),
  colour: (): string => faker.color.human(),
});
