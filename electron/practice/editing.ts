import type { Row } from './apps/app';
import type { PhoneState, Visit } from './state';

export type Field = Extract<Row, { kind: 'field' }>;

/** The focused field. The cursor is always at its end, unless all of it is selected. */
export class Editor {
  constructor(
    private readonly field: Field,
    private readonly visit: Visit,
    private readonly state: PhoneState,
  ) {}

  type(text: string, replaces = this.visit.selected): void {
    const accepted = this.field.digitsOnly ? text.replace(/[^\d +()-]/g, '') : text;
    this.visit.fields[this.field.id] = (replaces ? '' : this.value) + accepted;
    this.visit.selected = undefined;
  }

  press(key: string, withControl: boolean): void {
    const { visit, state } = this;
    if (withControl && key === 'A') visit.selected = true;
    else if (key === 'PASTE' || (withControl && key === 'V')) this.type(state.clipboard ?? '');
    else if (key === 'COPY' && visit.selected && !this.field.password) state.clipboard = this.value;
    else if (key === 'MOVE_END') visit.selected = undefined;
    else if (key === 'DEL') this.type(visit.selected ? '' : this.value.replace(/[^]$/u, ''), true);
    else if (key === 'SPACE') this.type(' ');
    else if (/^[A-Z\d]$/.test(key) && !withControl) this.type(key.toLowerCase());
  }

  private get value(): string {
    return this.visit.fields[this.field.id] ?? '';
  }
}
