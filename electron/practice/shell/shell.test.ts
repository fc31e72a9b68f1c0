import fc from 'fast-check';
import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { find, lacks } from '../../../testing/requirements';
import { rig, tempFolder } from '../../../testing/rig';
import { commandLine } from '../../devices/android/adb/quote';

describe.skipIf(lacks('quoting and splitting against mksh', 'mksh'))('against real mksh', () => {
  function mksh(script, cwd) {
    const { stdout, status } = spawnSync(find.mksh(), ['-c', script], {
      cwd,
      env: { HOME: '/', PATH: process.env.PATH },
    });
    return { stdout: String(stdout), exitCode: status };
  }

  it('any string that we put in a command comes out as the same single argument', async () => {
    const { device } = await rig();
    const folder = tempFolder();
    const special = fc.constantFrom(...`'"\\$\`#~*?{},;&|<>()!%= \t\n-`);
    const text = fc.string({
      unit: fc.oneof(special, fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 })),
    });
    await fc.assert(
      fc.asyncProperty(text, async (word) => {
        const script = commandLine(['printf', '[%s]', word]);
        expect(mksh(script, folder).stdout).toBe(`[${word}]`);
        expect((await device.shell(script)).stdout).toBe(`[${word}]`);
      }),
      { seed: 3, numRuns: 200 },
    );
  });

  it('the practice phone splits badly quoted words as mksh does', async () => {
    const { device } = await rig();
    const folder = tempFolder();
    const pieces = [
      'a',
      'b/',
      ' ',
      ' ',
      "'",
      '"',
      '\\',
      '#',
      '$HOME ',
      '${NONE}',
      '$(echo p q)',
      '{x,y}',
      ' ~/',
      '%s',
      'é',
      '\\\n',
    ];
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { maxLength: 7 }), async (words) => {
        const script = `printf '[%s]' ${words.join('')} .`;
        const [real, ours] = [mksh(script, folder), await device.shell(script)];
        // A backslash can turn a piece into a line of its own or a subshell; only the verdict is compared there.
        expect(ours.exitCode === 0, script).toBe(real.exitCode === 0);
        if (real.exitCode === 0) expect(ours.stdout, script).toBe(real.stdout);
      }),
      { seed: 4, numRuns: 400 },
    );
  });

  it.each([
    'echo a; echo b && false || echo c; echo $?',
    'false && echo a | grep a; echo $?',
    'printf "a\\nb\\n" | grep -v a | head -n 1',
    'X="p  q"; printf "[%s]" $X "$X" `echo r`',
    'sh -c "echo in; exit 7"',
    'nosuchtool 2>/dev/null',
    'echo hidden >&2; echo a#b #c',
    'echo (',
    'echo a &&',
  ])('and runs %j alike', async (script) => {
    const { device } = await rig();
    expect(await device.shell(script)).toMatchObject(mksh(script, tempFolder()));
  });
});

describe("Android's misleading answers", () => {
  it.each([
    [
      'uiautomator dump /system/x.xml; cat /system/x.xml',
      { stdout: 'UI hierchary dumped to: /system/x.xml\n', exitCode: 1 },
    ],
    ['uiautomator dump /dev/tty', { stdout: 'UI hierchary dumped to: /dev/tty\n', exitCode: 0 }],
    [
      'input keyevent SLEEP; uiautomator dump',
      { stderr: expect.stringContaining('null root node'), exitCode: 0 },
    ],
    [
      'am start -n a.b/.C',
      { stderr: expect.stringContaining('Error: Activity class {a.b/.C} does not exist.'), exitCode: 0 },
    ],
    ['cmd package resolve-activity --brief a.b', { stdout: 'No activity found\n', exitCode: 0 }],
    ['cmd clipboard set-text x', { stderr: 'No shell command implementation.\n', exitCode: 0 }],
    ['input keyevent KEYCODE_BANANA', { stdout: '', stderr: '', exitCode: 0 }],
    ['su -c id', { exitCode: 127 }],
  ])('%s', async (script, expected) => {
    expect(await (await rig()).device.shell(script)).toMatchObject(expected);
  });

  it('input text takes one argument, reads %s as a space, and types nothing of a text with an accent', async () => {
    const { device } = await rig();
    device.open('com.android.contacts');
    const { stderr } = await device.shell('input tap 500 400; input text a%sb lost; input text café');
    expect(stderr).toContain('NullPointerException');
    expect(device.phone.state.tasks['com.android.contacts'][0].fields.search).toBe('a b');
  });

  it('the keyboard takes a touch that was meant for what lies under it, and is in no dump', async () => {
    const { device } = await rig();
    device.open('com.android.contacts');
    const { stdout } = await device.shell(
      'input tap 500 400; input tap 60 1680; uiautomator dump; cat /sdcard/window_dump.xml',
    );
    expect(stdout).toContain('text="q" resource-id="com.android.contacts:id/search"');
    expect(stdout).not.toContain('text="w"');
  });
});
