import { expect, it } from 'vitest';
import { Sandbox } from './sandbox';

const evaluate = async (code) => (await Sandbox.open({ allowedHosts: [], log: () => undefined })).run(code);

it.each([
  ['faker.name().firstName()', /^\p{Lu}\S+$/u],
  ['faker.internet().emailAddress()', /^\S+@example\.(com|net|org)$/],
  ['faker.number().digits(5)', /^\d{5}$/],
  ['faker.number().numberBetween(3, 4) + 1', /^4$/],
  ['faker.bothify("##-??")', /^\d\d-[a-z]{2}$/],
  [
    `faker.expression("#{number.numberBetween '7' '8'} #{Name.first_name} #{finance.creditcard}")`,
    /^7 \S+ [\d-]+$/,
  ],
])('%s gives %s', async (code, form) => expect(await evaluate(code)).toMatch(form));

it('names a call that it does not have', () =>
  expect(evaluate('faker.expression("#{zelda.game}")')).rejects.toThrow('faker has no "zelda.game"'));
