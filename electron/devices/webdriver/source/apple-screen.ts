import { areaOf, type Bounds, centreOf, heightOf, intersect, overlaps, widthOf } from '#shared/geometry';
import { buildElements } from '#shared/screen/elements';
import { FRAGMENT_CLASS, type Screen, type UiNode } from '#shared/screen/model';
import { has } from '#shared/screen/node-traits';
import { IOS_HOME_SCREEN, IOS_SYSTEM_ALERT } from '#shared/screen/system-apps';
import { describe, hasInside, isToggle, labelOf, scrolls, type Surroundings, typeOf } from './apple-nodes';
import { allIn, boundsOf, invalidSource, scaled, type XmlElement } from './xml';

const BARS = ['NavigationBar', 'TabBar', 'Toolbar'];
const MAX_SCROLL_BAR_POINTS = 32;
const REFUSALS = /^(don[’']t allow|ask app not to track|not now|cancel|deny)$/i;

/** What only a live device can add. Without it, the screen is in points. */
export interface AppleContext {
  app?: string;
  /** Pixels in a point. */
  scale?: number;
  /** In points, if the application's own rectangle is not the screen. */
  area?: Bounds;
  /** The rectangle of the element that has the keyboard focus, in points. */
  focus?: Bounds;
  /** The driver leaves out what is deeper. */
  maxDepth?: number;
}

/** macOS has no such attribute. */
const isVisible = ({ attributes }: XmlElement): boolean => attributes.visible !== 'false';

export function applicationIn(root: XmlElement): XmlElement {
  const application = [root, ...root.children].find((each) => typeOf(each) === 'Application');
  if (application) return application;
  throw invalidSource('it contains no application');
}

/** Their labels are translated, so they are known by their shape. */
function isScrollBar(element: XmlElement): boolean {
  const bounds = boundsOf(element);
  const isThin = Math.min(widthOf(bounds), heightOf(bounds)) <= MAX_SCROLL_BAR_POINTS;
  const { value = '', accessible } = element.attributes;
  return (
    typeOf(element) === 'ScrollBar' ||
    (typeOf(element) === 'Other' && accessible !== 'true' && isThin && /^\d+\s?%$/.test(value))
  );
}

const depthOf = ({ children }: XmlElement): number =>
  1 + children.reduce((deepest, child) => Math.max(deepest, depthOf(child)), 0);

/** A list goes on under the bars at its ends, where a tap would reach the bar. */
function betweenBars(list: Bounds, bars: Bounds[]): Bounds {
  const free: Bounds = [...list];
  for (const bar of bars.filter(
    (each) => overlaps(each, list) && widthOf(intersect(each, list)) >= widthOf(list) * 0.9,
  )) {
    if (centreOf(bar).y < centreOf(list).y) free[1] = Math.max(free[1], bar[3]);
    else free[3] = Math.min(free[3], bar[1]);
  }
  return areaOf(free) > 0 ? free : list;
}

interface Place extends Surroundings {
  parent: number | null;
  clip: Bounds;
  isInList?: boolean;
  isInBar?: boolean;
}

/** The screen that an XCUITest or mac2 page source shows. */
export function screenOfApple(root: XmlElement, context: AppleContext = {}): Screen {
  const application = applicationIn(root);
  const shown = allIn(application).filter((each) => isVisible(each) && areaOf(boundsOf(each)) > 0);
  const ofType = (...types: string[]): XmlElement[] => shown.filter((each) => types.includes(typeOf(each)));
  const { scale = 1, area = reachOf(application, shown), maxDepth = Infinity } = context;
  const [hasAlert, bars] = [ofType('Alert', 'Sheet').length > 0, ofType(...BARS).map(boundsOf)];
  const given =
    context.app ?? application.attributes.bundleId ?? application.attributes.name ?? labelOf(application);
  const app = given === IOS_HOME_SCREEN && hasAlert ? IOS_SYSTEM_ALERT : given;
  const keyboard = ofType('Keyboard').map((keys): Bounds => [area[0], boundsOf(keys)[1], area[2], area[3]]);
  const nodes: UiNode[] = [];

  const visit = (element: XmlElement, place: Place): void => {
    const type = typeOf(element);
    const isKey = /KeyboardKey/.test(element.attributes.traits ?? '');
    if (['Keyboard', 'StatusBar'].includes(type) || isKey || (place.isInList && isScrollBar(element))) return;
    const isList = scrolls(element) || type === 'WebView';
    // SwiftUI reports a toggle as its whole row, where only the switch inside takes the tap.
    const own = boundsOf((isToggle(element) && allIn(element).findLast(isToggle)) || element);
    const inView = intersect(element === application ? area : own, place.clip);
    const bounds = isList && !place.isInBar && !place.isInAlert ? betweenBars(inView, bars) : inView;
    const inside: Place = {
      ...place,
      isInList: place.isInList === true || isList,
      isInBar: place.isInBar === true || BARS.includes(type),
      isInAlert: place.isInAlert === true || type === 'Alert',
      isInWebView: place.isInWebView === true || type === 'WebView',
    };
    // An invisible element, or one of no size, may have children that are visible.
    if (isVisible(element) && areaOf(bounds) > 0) {
      const node: UiNode = {
        ...describe(element, place),
        parent: place.parent,
        app,
        bounds: scaled(bounds, scale),
      };
      const outer = nodes[place.parent ?? -1];
      // React Native reports a text twice, and only the outer one has its testID.
      if (type === 'StaticText' && outer?.className === type && outer.text === node.text) return;
      // The control says it already. It stays for selectors.
      if (!has(node, 'clickable') && node.text === place.control?.text) node.className = FRAGMENT_CLASS;
      if (has(node, 'editable') && context.focus && isSamePlace(own, context.focus))
        node.flags.push('focused');
      if (app === IOS_SYSTEM_ALERT && type === 'Button') node.id = permissionId(node.text);
      if (
        node.id !== '' ||
        node.flags.length > 0 ||
        type !== 'Other' ||
        node.text !== '' ||
        hasSeveral(element)
      ) {
        inside.parent = nodes.push(node) - 1;
        if (has(node, 'clickable') && !has(node, 'editable')) inside.control = { element, text: node.text };
      }
      if (isList) inside.clip = bounds;
    }
    if (!isToggle(element) || !hasInside(element, isToggle))
      for (const child of element.children) visit(child, inside);
  };
  visit(application, { parent: null, clip: area });

  const whole = scaled(area, scale);
  const [statusBar] = ofType('StatusBar').map((bar) => scaled(boundsOf(bar), scale));
  return {
    app,
    window: hasAlert ? `${app} alert` : app,
    width: whole[2],
    height: whole[3],
    rotation: 0,
    keyboard: keyboard.map((keys) => scaled(keys, scale)),
    statusBar,
    scale: context.scale,
    truncated: depthOf(application) >= maxDepth || undefined,
    elements: buildElements(nodes, whole),
    nodes,
  };
}

/** A plain view that groups others is a row, which gives its controls their captions. */
const hasSeveral = ({ children }: XmlElement): boolean => children.length > 1;

const isSamePlace = (a: Bounds, b: Bounds): boolean =>
  a.every((side, which) => Math.abs(side - (b[which] ?? 0)) <= 2);

/** A Mac's application has no rectangle of its own. */
function reachOf(application: XmlElement, shown: XmlElement[]): Bounds {
  const all = areaOf(boundsOf(application)) > 0 ? [application] : shown;
  const reach = (side: 2 | 3): number => all.reduce((most, each) => Math.max(most, boundsOf(each)[side]), 0);
  return [0, 0, reach(2), reach(3)];
}

/** The system's alerts have no ids. A button counts as granting unless it is known to refuse, so the policy asks about it. */
const permissionId = (label: string): string =>
  `${IOS_HOME_SCREEN}:id/permission_${REFUSALS.test(label) ? 'deny' : 'allow'}`;
