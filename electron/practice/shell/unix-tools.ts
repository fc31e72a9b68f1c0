import { sleep } from '#shared/abort';
import { escapeRegExp } from '#shared/text';
import { FileError } from '../files';
import { timestamp } from '../state';
import { type Call, fail, hasFlag, lines, operands, type Output, print, type Tool, valueAfter } from './tool';

/** Does something to each named file, and continues after one that fails. */
const eachFile =
  (name: string, work: (path: string, call: Call) => Buffer | string | undefined): Tool =>
  (call) => {
    const stdout: Buffer[] = [];
    const errors: string[] = [];
    for (const path of operands(call.args)) {
      try {
        stdout.push(Buffer.from(work(path, call) ?? ''));
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        errors.push(`${name}: ${path}: ${error.message}`);
      }
    }
    return { stdout: Buffer.concat(stdout), stderr: lines(...errors), exitCode: errors.length > 0 ? 1 : 0 };
  };

const linesOf = (input: Buffer): string[] =>
  input
    .toString()
    .split('\n')
    .slice(0, input.at(-1) === 10 ? -1 : undefined);

const cat = eachFile('cat', (path, { phone }) => phone.files.read(path));

const ls = eachFile('ls', (path, { phone: { files } }) => {
  const entry = files.stat(path);
  if (!entry) throw new FileError('No such file or directory');
  return entry.data ? lines(path) : lines(...files.list(path));
});

function grep({ args, stdin, phone }: Call): Output {
  const [pattern = '', file] = operands(args);
  // Alternatives are the only syntax that it knows, which also keeps a pattern from running for ever.
  const choices = pattern.split(hasFlag(args, 'E') ? '|' : '\\|').map(escapeRegExp);
  const wanted = new RegExp(choices.join('|'), hasFlag(args, 'i') ? 'i' : '');
  const found = linesOf(file ? phone.files.read(file) : stdin).filter(
    (line) => wanted.test(line) !== hasFlag(args, 'v'),
  );
  return { stdout: hasFlag(args, 'q') ? '' : lines(...found), exitCode: found.length > 0 ? 0 : 1 };
}

/** The little of toybox and of mksh's built-ins that adb clients lean on. */
export const unixTools: Record<string, Tool> = {
  true: () => ({}),
  false: () => ({ exitCode: 1 }),
  echo: ({ args }) => (args[0] === '-n' ? { stdout: args.slice(1).join(' ') } : print(args.join(' '))),
  printf: ({ args: [format = '', ...rest] }) => {
    let stdout = '';
    do stdout += format.replaceAll('\\n', '\n').replace(/%[sd]/g, () => rest.shift() ?? '');
    while (rest.length > 0 && /%[sd]/.test(format));
    return { stdout };
  },
  cat: (call) => (operands(call.args).length > 0 ? cat(call) : { stdout: call.stdin }),
  ls: (call) => ls(operands(call.args).length > 0 ? call : { ...call, args: ['/'] }),
  rm: eachFile('rm', (path, { args, phone: { files } }) => {
    const entry = files.stat(path);
    if (!entry && !hasFlag(args, 'f')) throw new FileError('No such file or directory');
    if (entry && !entry.data && !hasFlag(args, 'r')) throw new FileError('Is a directory');
    if (entry) files.remove(path);
    return undefined;
  }),
  mkdir: eachFile('mkdir', (path, { phone }) => {
    phone.files.makeFolders(path);
    return undefined;
  }),
  grep,
  head: ({ args, stdin }) => {
    const wanted = valueAfter(args, '-n') ?? args[0]?.slice(1) ?? 10;
    return print(...linesOf(stdin).slice(0, Number(wanted)));
  },
  sleep: async ({ args, hangUp }) => {
    if (!(Number(args[0]) >= 0)) return fail('sleep: Needs 1 argument');
    await sleep(Number(args[0]) * 1000, hangUp);
    return {};
  },
  date: ({ args }) =>
    print(
      args[0] === '+%s'
        ? String(Math.floor(Date.now() / 1000))
        : args[0] === '+%Y-%m-%d %H:%M:%S.%N'
          ? `${timestamp()}000000`
          : new Date().toUTCString().replace(/(\w+), (\d+) (\w+) (\d+) (\S+) GMT/, '$1 $3 $2 $5 UTC $4'),
    ),
  whoami: () => print('shell'),
  id: () => print('uid=2000(shell) gid=2000(shell) groups=2000(shell) context=u:r:shell:s0'),
  pwd: () => print('/'),
};
