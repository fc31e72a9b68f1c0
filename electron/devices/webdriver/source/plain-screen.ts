import { areaOf, type Bounds, intersect } from '#shared/geometry';
import { buildElements } from '#shared/screen/elements';
import {
  type NodeFlag,
  type NodeState,
  nodeFlags,
  type Role,
  type Screen,
  screenBounds,
  type UiNode,
} from '#shared/screen/model';
import { oneLine } from '#shared/text';
import { boundsOf, type XmlElement } from './xml';

const FIELDS = /^(Edit|Document)$|(Input|Text)Field$/;
const TOGGLES = /(CheckBox|RadioButton|Switch)$/;
const CONTROLS = /(Button|Hyperlink|Link|MenuItem|ListItem|TabItem|TreeItem|DataItem|HeaderItem|ComboBox)$/;
/** Their names are not drawn. */
const CONTAINERS =
  /^(Window|Pane|Group|List|Tree|Table|Tab|ToolBar|Menu|MenuBar|TitleBar|StatusBar|ScrollBar)$/;
const WIDGETS: Partial<Record<string, Role>> = {
  Button: 'button',
  RadioButton: 'radio',
  Slider: 'slider',
  ComboBox: 'dropdown',
  Image: 'image',
};
const EXPANSIONS: Partial<Record<string, NodeState>> = {
  Expanded: 'expanded',
  PartiallyExpanded: 'expanded',
  Collapsed: 'collapsed',
};

function describe({ tag, attributes, text: content }: XmlElement): Omit<UiNode, 'parent' | 'app' | 'bounds'> {
  const is = (name: string): boolean => attributes[name]?.toLowerCase() === 'true';
  const isNot = (name: string): boolean => attributes[name]?.toLowerCase() === 'false';
  const { Name, label, name = label, text, value, 'Value.Value': Value, ToggleState } = attributes;
  const own = CONTAINERS.test(tag) ? '' : (Name ?? text ?? name ?? oneLine(content));
  const [isField, isToggle] = [FIELDS.test(tag), TOGGLES.test(tag) || ToggleState !== undefined];
  const has: Partial<Record<NodeFlag, boolean>> = {
    clickable: isField || isToggle || CONTROLS.test(tag) || is('clickable'),
    checkable: isToggle,
    checked: isToggle && (ToggleState === 'On' || ToggleState === '1' || is('IsSelected') || is('checked')),
    scrollable: is('VerticallyScrollable') || is('HorizontallyScrollable') || is('scrollable'),
    editable: isField,
    disabled: isNot('IsEnabled') || isNot('enabled'),
    focused: is('HasKeyboardFocus') || is('focused'),
    selected: !isToggle && (is('IsSelected') || is('selected')),
    password: is('IsPassword') || is('password'),
  };
  const expansion = EXPANSIONS[attributes.ExpandCollapseState ?? ''];
  const states = [
    ...(expansion ? [expansion] : []),
    ...(isField && is('IsReadOnly') ? (['read-only'] as const) : []),
  ];
  return {
    ...(states.length > 0 && { states }),
    className: tag,
    role: WIDGETS[tag] ?? 'text',
    id: attributes.AutomationId ?? attributes.id ?? '',
    text: isField ? (Value ?? value ?? '') : own,
    description: isField ? own : '',
    hint: '',
    flags: nodeFlags.filter((flag) => has[flag]),
  };
}

/** The screen that a source of Windows shows, or of any driver whose tags are kinds of controls. */
export function screenOfPlain(root: XmlElement, app: string, size: Pick<Screen, 'width' | 'height'>): Screen {
  const whole = screenBounds(size);
  const nodes: UiNode[] = [];
  const visit = (element: XmlElement, parent: number | null, clip: Bounds): void => {
    const { IsOffscreen, visible, displayed = visible } = element.attributes;
    const bounds = intersect(boundsOf(element), clip);
    const isShown = IsOffscreen !== 'True' && displayed !== 'false' && areaOf(bounds) > 0;
    const node = isShown ? { ...describe(element), parent, app, bounds } : undefined;
    const position = node ? nodes.push(node) - 1 : parent;
    for (const child of element.children)
      visit(child, position, node?.flags.includes('scrollable') ? bounds : clip);
  };
  visit(root, null, whole);
  const { RuntimeId = '' } = root.attributes;
  return {
    app,
    window: `${app} ${RuntimeId}`.trim(),
    ...size,
    rotation: 0,
    keyboard: [],
    statusBar: [0, 0, 0, 0],
    elements: buildElements(nodes, whole),
    nodes,
  };
}
