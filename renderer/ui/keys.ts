import { type KeyboardEvent, type MouseEvent, useEffect, useId } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import type { ListedKey } from './shortcuts';
import { isTyping } from './typing';

const OWN_KEYS = 'dialog, [role=menu], select:not([data-no-typeahead])';

const ARROWS = /^(left|right)$/;

/** A shortcut that is silent while the person types. Only an arrow fires again while it is paused. */
export function useKey(key: ListedKey, action: () => void, enabled = true): void {
  useHotkeys(
    key,
    (event) => {
      event.preventDefault();
      if (!event.repeat || ARROWS.test(key)) action();
    },
    {
      enabled,
      enableOnFormTags: key.length === 1 && ['select'],
      // A letter is matched by the character that it types, so that A is A on every layout.
      useKey: /^[a-z?]$/.test(key),
      // Layouts differ in what a question mark is typed with.
      ignoreModifiers: key === '?',
      ignoreEventWhen: ({ target }) =>
        isTyping() || (target instanceof Element && target.closest(usersOf(key)) !== null),
    },
  );
}

function usersOf(key: string): string {
  if (ARROWS.test(key)) return `${OWN_KEYS}, [role=separator], video`;
  return key === 'space' ? `${OWN_KEYS}, button, summary, video` : OWN_KEYS;
}

interface Selection {
  listProps: {
    tabIndex: number;
    'aria-activedescendant': string | undefined;
    onKeyDown: (event: KeyboardEvent) => void;
  };
  itemProps: (position: number) => {
    id: string;
    'aria-selected': boolean;
    onClick: (event: MouseEvent) => void;
  };
}

/** A list that is one tab stop, with its selection on the arrow keys and kept in view. */
export function useListSelection(
  length: number,
  selected: number | undefined,
  select: (position: number, extendsSelection: boolean) => void,
): Selection {
  const prefix = useId();
  const activeId = selected === undefined ? undefined : `${prefix}-${selected}`;
  useEffect(() => {
    const item = activeId && document.getElementById(activeId);
    if (!item) return;
    // The list shrinks when a card opens below it, and an item grows when its result arrives.
    const reader = new ResizeObserver(() => item.scrollIntoView({ block: 'nearest', inline: 'nearest' }));
    reader.observe(item);
    reader.observe(item.closest('.scrolls') ?? item);
    return () => reader.disconnect();
  }, [activeId]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const at = selected ?? -1;
    const wanted = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: length - 1 }[event.key];
    if (wanted === undefined || length === 0 || event.altKey) return;
    event.preventDefault();
    select(Math.max(0, Math.min(length - 1, wanted)), event.shiftKey);
  };
  return {
    listProps: { tabIndex: 0, 'aria-activedescendant': activeId, onKeyDown },
    itemProps: (position) => ({
      id: `${prefix}-${position}`,
      'aria-selected': position === selected,
      onClick: ({ shiftKey }) => select(position, shiftKey),
    }),
  };
}
