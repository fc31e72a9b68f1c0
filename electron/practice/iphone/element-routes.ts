import { z } from 'zod';
import { centreOf } from '#shared/geometry';
import type { IPhone } from './iphone';
import { argumentsOf, type Command, ProtocolError, type Routes } from './protocol';
import { allOf, applicationOf, rectOf, type XcuiElement } from './source';

const ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';
const KEYS: Partial<Record<string, string>> = {
  '\n': 'ENTER',
  '\b': 'DEL',
  '\uE003': 'DEL',
  '\uE006': 'ENTER',
  '\uE007': 'ENTER',
};

const pageOf = (phone: IPhone): string => phone.activeWindow().token;

function references({ phone, session }: Command, fits: (element: XcuiElement) => boolean): object[] {
  return allOf(applicationOf(phone)).flatMap((element, position) => {
    if (!fits(element)) return [];
    const id = `${pageOf(phone)}-${position}`;
    session.elements.set(id, { page: pageOf(phone), position, type: element.type });
    return { [ELEMENT]: id, ELEMENT: id };
  });
}

function search(command: Command): object[] {
  const { using, value } = argumentsOf({ using: z.string(), value: z.string() }, command.body);
  if (using === 'class name') return references(command, ({ type }) => type === value);
  if (['accessibility id', 'id', 'name'].includes(using))
    return references(command, ({ attributes }) => attributes.name === value);
  throw new ProtocolError(
    'invalid selector',
    'The practice iPhone finds elements by accessibility id and by class name.',
  );
}

function first([found]: object[]): object {
  if (found) return found;
  throw new ProtocolError(
    'no such element',
    'An element could not be located on the page using the given search parameters.',
  );
}

export function elementOf({ phone, session }: Command, id = ''): XcuiElement {
  const known = session.elements.get(id);
  const element = known?.page === pageOf(phone) ? allOf(applicationOf(phone))[known.position] : undefined;
  if (element && element.type === known?.type) return element;
  throw new ProtocolError(
    known ? 'stale element reference' : 'no such element',
    `The element ${id} is not on the screen.`,
  );
}

const named = (command: Command): XcuiElement => elementOf(command, command.parts[0]);

export function tap(phone: IPhone, { bounds }: XcuiElement): void {
  phone.touch(centreOf(bounds), centreOf(bounds), 50);
}

export function typeText(phone: IPhone, text: string): void {
  for (const part of text.split(/([\n\b\uE003\uE006\uE007])/).filter(Boolean)) {
    const key = KEYS[part];
    if (key === undefined) phone.type(part);
    else phone.press(key);
  }
}

function focus(command: Command): void {
  const element = named(command);
  if (element.view?.hint === undefined)
    throw new ProtocolError('invalid element state', 'The element has no keyboard focus.');
  if (!element.view.focused) tap(command.phone, element);
}

function setValue(command: Command): void {
  const { text } = argumentsOf({ text: z.string() }, command.body);
  const wheel = named(command).view?.wheel;
  if (!wheel) return (focus(command), typeText(command.phone, text));
  if (!wheel.options.includes(text))
    throw new ProtocolError(
      'unknown error',
      `Requested adjust to value '${text}' which is not one of the possible values ${wheel.options.join(', ')}`,
    );
  wheel.onChange(text);
}

function alertOn(phone: IPhone): XcuiElement[] {
  const alert = allOf(applicationOf(phone)).find(({ type }) => type.endsWith('Alert'));
  if (alert) return alert.children;
  throw new ProtocolError(
    'no such alert',
    'An attempt was made to operate on a modal dialog when one was not open.',
  );
}

export const alertButtons = (phone: IPhone): XcuiElement[] =>
  alertOn(phone).filter(({ type }) => type.endsWith('Button'));

export function answerAlert(phone: IPhone, action: string, label?: string): void {
  const buttons = alertButtons(phone);
  const button =
    label === undefined
      ? buttons.at(action === 'accept' ? -1 : 0)
      : buttons.find(({ attributes }) => attributes.label === label);
  if (!button) throw new ProtocolError('invalid element state', 'The alert has no such button.');
  tap(phone, button);
}

export const elementRoutes: Routes = {
  'POST element': (command) => first(search(command)),
  'POST elements': search,
  'GET element/active': (command) =>
    first(references(command, ({ view }) => view?.focused === true && command.phone.state.keyboardShown)),
  'GET element/*/rect': (command) => rectOf(named(command).bounds),
  'GET element/*/name': (command) => named(command).type,
  'GET element/*/text': (command) => named(command).attributes.value ?? named(command).attributes.label ?? '',
  'GET element/*/attribute/*': (command) => named(command).attributes[command.parts[1] ?? ''],
  'GET element/*/displayed': (command) => named(command).attributes.visible === 'true',
  'GET element/*/enabled': (command) => named(command).attributes.enabled === 'true',
  'POST element/*/click': (command) => tap(command.phone, named(command)),
  'POST element/*/value': setValue,
  'POST element/*/clear': (command) => (focus(command), command.phone.type('', true)),
  'GET alert/text': ({ phone }) =>
    alertOn(phone)
      .flatMap(({ type, attributes }) => (type.endsWith('StaticText') ? (attributes.label ?? []) : []))
      .join('\n'),
  'POST alert/accept': ({ phone }) => answerAlert(phone, 'accept'),
  'POST alert/dismiss': ({ phone }) => answerAlert(phone, 'dismiss'),
  // As the real driver does, it taps the navigation bar's first button, whatever that is.
  'POST back': ({ phone }) => {
    const bar = allOf(applicationOf(phone)).find(({ type }) => type.endsWith('NavigationBar'));
    const button = bar?.children.find(({ type }) => type.endsWith('Button'));
    if (button) tap(phone, button);
  },
};
