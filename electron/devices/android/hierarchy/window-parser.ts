import { areaOf, type Bounds } from '#shared/geometry';

interface Focus {
  window: string;
  /** Missing for windows that belong to no activity, such as a pop-up menu. */
  app?: string;
}

/** From `dumpsys window displays`, or `windows` before Android 10. With several displays the line repeats. */
export function parseFocus(dumpsys: string): Focus | undefined {
  const [, token, title] = /mCurrentFocus=Window\{(\w+) u\d+ (.+?)\}/.exec(dumpsys) ?? [];
  if (token === undefined || title === undefined) return undefined;
  return { window: `${title} ${token}`, app: /^([\w.]+)\//.exec(title)?.[1] };
}

/** `dumpsys window displays` without the other displays. scrcpy adds one, which Android may list first. */
export function mainDisplayIn(dumpsys: string): string {
  const blocks = dumpsys.split(/^(?=[ \t]*Display: mDisplayId=)/m);
  return blocks.find((block) => /^\s*Display: mDisplayId=0\b/.test(block)) ?? dumpsys;
}

/** `dumpsys window windows` without the windows of other displays. */
export const mainWindowsIn = (dumpsys: string): string =>
  dumpsys
    .split(/^(?=[ \t]*Window #\d+ | {2}mGlobalConfiguration)/m)
    .filter((block) => !/^\s*Window #\d+ .*\n\s*mDisplayId=[1-9]/.test(block))
    .join('');

export const rotated = ([width, height]: [number, number], rotation: number): [number, number] =>
  rotation % 2 === 1 ? [height, width] : [width, height];

interface KeyboardWindow {
  visible?: boolean;
  /** Where it takes touches. Its frame would not do: that spans the screen, and a keyboard can float. */
  region: Bounds[];
}

/** From `dumpsys window windows`. */
export function parseKeyboardWindow(dumpsys: string): KeyboardWindow {
  const blocks = windowsIn(dumpsys, /^InputMethod\}/);
  const block = blocks.find((candidate) => candidate.includes('isVisible=true')) ?? blocks[0] ?? '';
  const visible = /\bisVisible=(\w+)/.exec(block)?.[1];
  const region = /touchable region=SkRegion\((.*)\)/.exec(block)?.[1] ?? '';
  return {
    visible: visible === undefined ? undefined : visible === 'true',
    region: allBounds(region, /\((-?\d+),(-?\d+),(-?\d+),(-?\d+)\)/g),
  };
}

/** The strip that the keyboard takes from apps, from `dumpsys window displays` on Android 11 and later. */
export function parseKeyboardInset(dumpsys: string): Bounds[] {
  const inset = /type=(?:ime|ITYPE_IME) frame=\[(\d+),(\d+)\]\[(\d+),(\d+)\].* visible=true/g;
  return allBounds(dumpsys, inset).slice(0, 1);
}

/** From `dumpsys window windows`. Android 8 does not print `isVisible`. */
export function parseStatusBar(dumpsys: string): Bounds | undefined {
  const [block = ''] = windowsIn(dumpsys, /^StatusBar\}/);
  if (/\b(isVisible|isReadyForDisplay\(\))=false/.test(block)) return [0, 0, 0, 0];
  return frameOf(block);
}

/** The pop-ups on the screen, named as a focus is, from `dumpsys window windows`. */
export const parsePopUps = (dumpsys: string): string[] =>
  windowsIn(dumpsys, /^(PopupWindow|Pop-Up Window)/)
    .filter((block) => !/\bisVisible=false/.test(block))
    .flatMap(nameOf);

/** Where each toast on the screen is, if that is given, from `dumpsys window windows`. */
export function parseToastWindows(dumpsys: string): (Bounds | undefined)[] {
  return windowsIn(dumpsys, /^Toast\b/)
    .filter((block) => !/\bmViewVisibility=0x[48]\b/.test(block))
    .map(frameOf);
}

/** From `wm size`, unrotated. An override wins, because touches are given in its pixels. */
export function parseSize(output: string): [width: number, height: number] | undefined {
  const match =
    /Override size: (\d{1,5})x(\d{1,5})\b/.exec(output) ??
    /Physical size: (\d{1,5})x(\d{1,5})\b/.exec(output);
  return match ? [Number(match[1]), Number(match[2])] : undefined;
}

/** Quarter turns, for when there is no dump to say. Android prints either degrees or turns. */
export function parseRotation(dumpsys: string): number {
  const value = Number(
    /mCurrentRotation=(?:ROTATION_)?(\d{1,3})|^[ \t]*mRotation=(\d)/m.exec(dumpsys)?.slice(1).join(''),
  );
  return (value >= 90 ? value / 90 : value) || 0;
}

const FLAG_SECURE = 0x2000;

/** The windows on the screen that forbid screenshots, from `dumpsys window windows`. Android 8 prints flags as a number. */
export function parseSecureWindows(dumpsys: string): string[] {
  return windowsIn(dumpsys)
    .filter((block) => /\b(isVisible|isReadyForDisplay\(\))=true/.test(block))
    .filter(
      (block) =>
        /\bfl=.{0,1000}\bSECURE\b/.test(block) ||
        parseInt(/\bfl=#?([\da-f]+)\s/.exec(block)?.[1] ?? '0', 16) & FLAG_SECURE,
    )
    .flatMap(nameOf);
}

/** From `dumpsys window policy`. `secure` means that it takes a PIN, a pattern or a password. */
export function parseLock(dumpsys: string): { showing: boolean; secure: boolean } {
  return {
    showing:
      /KeyguardServiceDelegate\s+showing=true|\b(mIsShowing|mShowingLockscreen|mDreamingLockscreen)=true/.test(
        dumpsys,
      ),
    secure: !/^[ \t]*secure=false/m.test(dumpsys),
  };
}

/** Which physical display shows the default one, from `dumpsys display`. It changes as a foldable opens. */
export function parseMainDisplay(dumpsys: string): string | undefined {
  return /DisplayViewport\{[^}]*\bdisplayId=0, uniqueId='local:(\d+)'/.exec(dumpsys)?.[1];
}

/** Each window's block, of those whose title begins as given. */
const windowsIn = (dumpsys: string, title = /^/): string[] =>
  dumpsys
    .split(/^[ \t]*Window #\d+ /m)
    .filter((block) => title.test(block.replace(/^Window\{\w+ u\d+ /, '')));

const nameOf = (block: string): string | [] => parseFocus(`mCurrentFocus=${block}`)?.window ?? [];

const frameOf = (block: string): Bounds | undefined =>
  allBounds(block, /\b(?:mFrame|frame)=\[(\d+),(\d+)\]\[(\d+),(\d+)\]/g)[0];

function allBounds(text: string, pattern: RegExp): Bounds[] {
  return [...text.matchAll(pattern)]
    .map((match) => match.slice(1).map(Number) as Bounds)
    .filter((bounds) => bounds.every(Number.isSafeInteger) && areaOf(bounds) > 0);
}
