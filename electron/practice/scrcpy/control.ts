import { keyNameOf } from '#shared/actions/android-keys';
import type { Channel } from '../adb/channel';
import type { Phone } from '../phone';
import type { Size } from '../video/h264';

interface Mode {
  /** With video, positions are in its pixels; without, in the screen's. */
  videoSize?: () => Size;
  repliesToReads: boolean;
}

const [KEY, TEXT, TOUCH, GET_CLIPBOARD, SET_CLIPBOARD] = [0, 1, 2, 8, 9];
const UP = 1;
const FINGER_EVENTS = ['down', 'up', 'move', 'cancel'] as const;
const META_CTRL = 0x1000;
const MAX_TEXT_LENGTH = 262_130;

/** scrcpy's control socket: keys, text, fingers and the clipboard. Any other message ends it. */
export async function serveControl(phone: Phone, { input, write }: Channel, mode: Mode): Promise<void> {
  const text = async (): Promise<string> =>
    String(await input.take(Math.min((await input.take(4)).readUInt32BE(), MAX_TEXT_LENGTH)));

  function touch(body: Buffer): void {
    const { display } = phone;
    const size = mode.videoSize?.();
    if (size && (size.width !== body.readUInt16BE(17) || size.height !== body.readUInt16BE(19))) return;
    const scale = display.width / (size ?? display).width;
    const point = { x: body.readInt32BE(9) * scale, y: body.readInt32BE(13) * scale };
    const event = FINGER_EVENTS[body.readUInt8()];
    if (event) phone.fingers.feel(event, Number(body.readBigInt64BE(1)), point);
  }

  for (;;) {
    const [type] = await input.take(1);
    if (type === KEY) {
      const body = await input.take(13);
      const withControl = (body.readInt32BE(9) & META_CTRL) !== 0;
      if (body[0] === UP) phone.transact(() => phone.press(keyNameOf(body.readInt32BE(1)), withControl));
    } else if (type === TEXT) {
      const typed = (await text()).replace(/[^ -~]/g, '');
      phone.transact(() => phone.type(typed));
    } else if (type === TOUCH) {
      const body = await input.take(31);
      phone.transact(() => touch(body));
    } else if (type === GET_CLIPBOARD) {
      await input.take(1);
      const held = phone.transact(() => phone.state.clipboard);
      if (held === undefined || !mode.repliesToReads) continue;
      const header = Buffer.alloc(5);
      header.writeUInt32BE(Buffer.byteLength(held), 1);
      write(Buffer.concat([header, Buffer.from(held)]));
    } else if (type === SET_CLIPBOARD) {
      const [sequence, [pastes], content] = [await input.take(8), await input.take(1), await text()];
      phone.transact(() => {
        phone.state.clipboard = content;
        if (pastes) phone.press('PASTE');
      });
      if (sequence.readBigUInt64BE() !== 0n) write(Buffer.concat([Buffer.of(1), sequence]));
    } else {
      return;
    }
  }
}
