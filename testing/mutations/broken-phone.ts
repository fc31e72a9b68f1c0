import { appById } from '../../electron/practice/apps/installed';
import { holds } from '#shared/geometry';
import { SHOP } from '../flows';
import { editSnapshots } from '../helper-screens';
import { ERROR, tasks } from './tasks';

const { button, result } = tasks.phone;
const nodeWith = (text) => new RegExp(`<node [^>]*\\btext="${text}"[^>]*>`);
const edit = (xml, text, change) => xml.replace(nodeWith(text), change);
const moved = (bounds) => (node) => node.replace(/bounds="[^"]*"/, `bounds="${bounds}"`);
const withNode = (xml, attributes) => {
  const node = `<node visible-to-user="true" enabled="true" class="android.widget.TextView" package="${SHOP}" ${attributes}/>`;
  return xml.replace(/<\/node>\s*<\/hierarchy>/, `${node}$&`);
};
const withError = (xml) => withNode(xml, `text="${ERROR}" bounds="[0,1900][1080,2000]"`);

/** Breaks the Shop app of a test phone as the returned function last said. */
export function breakablePhone(device) {
  const { phone } = device;
  let now = {};
  const is = (...names) => names.includes(now.mutation);
  const hasReacted = () => performance.now() >= now.tappedAt + (is('late error') ? now.lateMs : 0);

  const [touch, type] = [phone.touch, phone.type.bind(phone)];
  phone.touch = (from, ...rest) => {
    const isOnButton = now.button && holds(now.button, from);
    if (isOnButton) now.tappedAt ??= performance.now();
    if (isOnButton && is('crash')) phone.crash(appById(SHOP), 'java.lang.IllegalStateException', []);
    else if (!isOnButton || !is('dead control', 'disabled control', 'covered control', 'late error'))
      touch(from, ...rest);
  };
  phone.type = (text) => type(is('lost character') ? text.replace('x', '') : text);

  const always = {
    'wrong text': (xml) => xml.replaceAll(result, now.wrong),
    'longer text': (xml) => xml.replaceAll(result, `No ${result}`),
    'missing text': (xml) => xml.replaceAll(result, ''),
    'invisible text': (xml) =>
      edit(xml, result, (node) => node.replace('visible-to-user="true"', 'visible-to-user="false"')),
    'clipped text': (xml) => edit(xml, result, moved('[200,400][200,400]')),
    'text off the screen': (xml) => edit(xml, result, moved('[1200,400][1500,460]')),
    'missing control': (xml) => edit(xml, button, (node) => node.replace(button, '')),
    'disabled control': (xml) =>
      edit(xml, button, (node) => node.replace('enabled="true"', 'enabled="false"')),
    'covered control': (xml) =>
      now.button
        ? withNode(xml, `text="Offer" clickable="true" bounds="[0,${now.button[1]}][1080,${now.button[3]}]"`)
        : xml,
  };
  const afterTap = {
    'error at once': withError,
    'late error': withError,
    'blank screen': (xml) => xml.replace(/ (text|content-desc|hint)="[^"]*"/g, ''),
  };
  editSnapshots(device, ({ xml }) => {
    now.button = nodeWith(button)
      .exec(xml)?.[0]
      .match(/bounds="([^"]*)"/)[1]
      .match(/\d+/g)
      .map(Number);
    const change = always[now.mutation] ?? (hasReacted() ? afterTap[now.mutation] : undefined);
    return { xml: change?.(xml), headers: is('broken answer') && hasReacted() ? { truncated: 'true' } : {} };
  });

  const hasToast = () => is('error outside one node') && hasReacted();
  device.answer(
    /^dumpsys window windows/,
    async (command) =>
      (await device.shell(command)).stdout +
      (hasToast() ? '  Window #9 Window{b2 u0 Toast}:\n    frame=[200,2000][880,2150]\n' : ''),
  );
  device.answer(
    /^dumpsys notification/,
    `  Toast Queue:\n    TextToastRecord{1f 77:${SHOP}/u0a100 isSystemToast=false token=android.os.BinderProxy@9 text=${ERROR} duration=0}\n`,
  );
  return (trial) => void (now = { ...trial });
}
