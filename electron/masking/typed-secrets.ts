import type { RunEvent } from '#shared/runs/events';
import { escapeRegExp } from '#shared/text';
import { type Rewrite, rewriteTexts } from './texts';

/** They name the device, the app or a flow, whatever the password happens to be. */
const NAMES = ['id', 'name', 'app', 'package', 'file', 'allowedApps'];

/** The texts that a run has typed into password fields, which nobody had declared to be secrets. */
export class Passwords {
  private readonly references = new Map<string, string>();

  /** Returns false if it was known already. */
  add(password: string, reference: string): boolean {
    if (password.trim() === '' || this.references.has(password)) return false;
    this.references.set(password, reference);
    return true;
  }

  maskedIn<Value>(value: Value): Value {
    return this.references.size === 0 ? value : rewriteTexts(value, this.mask, NAMES);
  }

  private readonly mask: Rewrite = (given) =>
    [...this.references].reduce((text, [password, reference]) => {
      // A model's reply is JSON within a text.
      const spellings = [password, JSON.stringify(password).slice(1, -1)].map(escapeRegExp).join('|');
      const pattern = new RegExp(
        `(?<![\\p{L}\\p{N}]|\\$\\{|\\$\\{secret\\.)(?:${spellings})(?![\\p{L}\\p{N}])`,
        'gu',
      );
      return text.replace(pattern, () => reference);
    }, given);
}

/** The manual steps that have typed, with nothing between them, because they may spell a secret together. */
export class Keystrokes {
  private pieces: { step: number; text: string }[] = [];

  /** If this text completes a secret: the step at which that began, and all that was typed from there, masked. */
  add(step: number, text: string, mask: Rewrite): { from: number; text: string } | undefined {
    if (this.pieces.at(-1)?.step !== step - 1) this.pieces = [];
    this.pieces.push({ step, text });
    for (let first = this.pieces.length - 2; first >= 0; first--) {
      const texts = this.pieces.slice(first).map((piece) => piece.text);
      const whole = mask(texts.join(''));
      if (whole === texts.map(mask).join('')) continue;
      const from = this.pieces[first]?.step ?? step;
      this.pieces = [];
      return { from, text: whole };
    }
    // No secret is typed in more steps than this.
    this.pieces = this.pieces.slice(-200);
    return undefined;
  }
}

/** The log without what these steps typed, and without the screens that showed it. No event changes its position. */
export function withoutTypingFrom(first: number, events: RunEvent[]): RunEvent[] {
  const at = events.findIndex((event) => event.type === 'proposed' && event.step === first);
  const clean = events.slice(0, at).findLast((event) => event.type === 'observed');
  return events.map((event, position) => {
    if (at < 0 || position < at) return event;
    if (event.type === 'observed') return { ...event, frame: clean?.frame ?? event.frame };
    if (event.type === 'proposed')
      return { ...event, action: { ...event.action, text: '' }, words: 'Type a part of a secret' };
    return event.type === 'action_finished' && event.ok ? { ...event, message: 'Typed.' } : event;
  });
}
