import { violationsOn } from '#shared/accessibility/rules';
import { titleElementOf } from '#shared/explore/structure';
import { choiceLines } from '#shared/flows/element-steps';
import { stepsText } from '#shared/flows/yaml-writer';
import { isControl, type Screen } from '#shared/screen/model';
import { selectorFor } from '#shared/selectors/selector-generator';
import type { AppScreen } from '../../agent/planners/explorer/map-model';
import { imageWorker } from '../../images/image-worker';
import type { RunSession } from '../../session/run-session';
import { hasContent } from './driver';

const THUMBNAIL = [{ longSide: 560, quality: 70 }];
const MAX_ACCESSIBILITY_FINDINGS = 30;

function assertionOn(screen: Screen): string {
  const element = titleElementOf(screen) ?? screen.elements.find(isControl);
  const selector = element && selectorFor(element, screen);
  // Many pages give their titles the same id.
  const choice = element?.label
    ? ({ kind: 'assertText', text: element.texts[0] ?? '' } as const)
    : ({ kind: 'assertVisible' } as const);
  return selector ? stepsText(choiceLines(choice, selector, element, screen)) : '';
}

/** Describes a screen when it is first seen. Returns its thumbnail, if the device gives a screenshot. */
export async function describeScreen(known: AppScreen, session: RunSession): Promise<Uint8Array | undefined> {
  const { screen, image } = session.frame;
  known.assertion = assertionOn(screen);
  const png =
    image ?? (await session.screen.reader.picture(screen, session.signals.stop).catch(() => undefined));
  if (!png) return undefined;
  // A game has no elements either, and a window that blocks screenshots is black.
  known.isBlank = !hasContent(screen) && !screen.secure && (await imageWorker.call('isOneColour', png));
  return imageWorker.call('shrunk', png, THUMBNAIL, Infinity);
}

export function addAccessibility({ accessibility }: AppScreen, screen: Screen, density?: number): void {
  for (const { title, advice } of violationsOn(screen, density)) {
    if (
      accessibility.length < MAX_ACCESSIBILITY_FINDINGS &&
      !accessibility.some((each) => each.title === title)
    )
      accessibility.push({ title, advice });
  }
}
