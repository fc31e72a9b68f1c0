import { parseDeviceAction } from '#shared/actions/parse';
import type { Element, Frame } from '#shared/screen/model';
import type { RunSession } from '../../electron/session/run-session';

/** An element as the list shows it to a model: with no position and no node. */
export type Listed = Pick<
  Element,
  'index' | 'role' | 'label' | 'texts' | 'value' | 'caption' | 'icon' | 'id' | 'state'
>;
/** One of its texts, a pattern of its label, or a test. */
export type Wanted = string | RegExp | ((element: Listed) => boolean);

const MAX_STEPS = 60;

/** All that a scripted solution may use: the instruction, the element list, and the catalogue's actions through the gate. */
export class Player {
  steps = 0;
  /** Set by a solution if the instruction fits several elements equally, so that it has to guess. */
  isAmbiguous = false;

  constructor(
    private readonly session: RunSession,
    readonly instruction: string,
    private frame: Frame,
  ) {}

  /** Without the instruction, which the page shows too. */
  get list(): Listed[] {
    return this.frame.screen.elements
      .filter(({ label }) => label !== this.instruction)
      .map(({ index, role, label, texts, value, caption, icon, id, state }) => ({
        ...{ index, role, label, texts, value, caption, icon, id, state },
      }));
  }

  get fields(): Listed[] {
    return this.ofRole('field');
  }

  ofRole(role: Listed['role']): Listed[] {
    return this.list.filter((element) => element.role === role);
  }

  /** The groups of a pattern in the instruction. */
  said(pattern: RegExp): string[] {
    const found = pattern.exec(this.instruction);
    if (!found) throw new Error(`The instruction does not match ${pattern}.`);
    return found.slice(1);
  }

  all(wanted: Wanted): Listed[] {
    if (typeof wanted === 'function') return this.list.filter(wanted);
    return this.list.filter(({ label, texts }) =>
      typeof wanted === 'string' ? texts.includes(wanted) : wanted.test(label),
    );
  }

  /** A control comes before a plain text. */
  find(wanted: Wanted): Listed | undefined {
    const found = this.all(wanted);
    return found.find(({ role }) => role !== 'text') ?? found[0];
  }

  /** The element that is so many lines further down. */
  after({ index }: Listed, lines = 1): Listed {
    return this.list.find((element) => element.index === index + lines);
  }

  async act(action: string, on?: Wanted | Listed, args: object = {}): Promise<void> {
    if (++this.steps > MAX_STEPS) throw new Error(`It took over ${MAX_STEPS} steps.`);
    const element = on === undefined || (typeof on === 'object' && 'index' in on) ? on : this.find(on);
    if (on !== undefined && !element) throw new Error(`The list has no ${String(on)}.`);
    const result = await this.session.act({
      action: parseDeviceAction({ action, index: (element as Listed | undefined)?.index, ...args }),
      by: 'person',
      seen: this.frame,
    });
    if (result.status !== 'ok') throw new Error(`${result.words}: ${result.message}`);
    this.frame = result.frame;
  }

  tap(on: Wanted | Listed): Promise<void> {
    return this.act('tap', on);
  }

  type(on: Wanted | Listed, text: string): Promise<void> {
    return this.act('type', on, { text, clear: true });
  }

  submit(): Promise<void> {
    return this.tap(({ role, label }) => role === 'button' && /^submit$/i.test(label));
  }

  /** Scrolls the main list. Returns whether it has moved. */
  async scroll(direction = 'down'): Promise<boolean> {
    const before = JSON.stringify(this.list);
    await this.act('scroll', undefined, { direction });
    return JSON.stringify(this.list) !== before;
  }

  async scrollTo(wanted: Wanted): Promise<Listed> {
    while (!this.find(wanted)) await this.scroll();
    return this.find(wanted);
  }
}
