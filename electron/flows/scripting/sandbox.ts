import { faker } from '@faker-js/faker/locale/en';
import variant from '@jitl/quickjs-singlefile-cjs-release-asyncify';
import {
  newQuickJSAsyncWASMModuleFromVariant,
  newVariant,
  type QuickJSAsyncContext,
} from 'quickjs-emscripten-core';
import { messageOf, newError, TapwardenError } from '#shared/errors';
import { shorten } from '#shared/text';
import { fake } from './faker';
import { request } from './http';

const MAX_MS = 5000;
const MEMORY_MB = 64;
const PAGES_PER_MB = 16;
const STACK_BYTES = 200_000;
const MAX_RESULT_LENGTH = 100_000;

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never };

// As in Maestro, a name that was never set is undefined, which `${NAME || "default"}` relies on.
const PRELUDE = `
  var output = {}, maestro = {}, json = JSON.parse, console = {}, http = {};
  var relativePoint = (x, y) => Math.ceil(x * 100) + '%,' + Math.ceil(y * 100) + '%';
  for (const level of ['log', 'info', 'warn', 'error', 'debug'])
    console[level] = (...parts) => hostLog(parts.map((part) => typeof part === 'object' ? JSON.stringify(part) : String(part)).join(' '));
  http.request = (url, options) => {
    const answer = JSON.parse(hostRequest(JSON.stringify({ ...options, url })));
    if (answer.error) throw new Error(answer.error);
    return answer;
  };
  for (const method of ['get', 'post', 'put', 'delete'])
    http[method] = (url, options) => http.request(url, { ...options, method: method.toUpperCase() });
  const fakeValue = (name, args) => JSON.parse(hostFake(JSON.stringify([name, ...args.map(String)])));
  var faker = new Proxy({}, { get: (_, first) => (...args) => args.length > 0
    ? fakeValue(first, args)
    : new Proxy({}, { get: (_, second) => (...args) => fakeValue(first + '.' + String(second), args) }) });
  Object.setPrototypeOf(globalThis, new Proxy({}, { has: () => true }));
`;

interface SandboxOptions {
  allowedHosts: string[];
  log: (text: string) => void;
}

/** One run's JavaScript: QuickJS in WebAssembly, which has nothing of this computer but what is handed in here. */
export class Sandbox {
  private deadline = Infinity;
  /** Set when a request is refused, which a script must not be able to catch and hide. */
  private refusal?: TapwardenError;

  private constructor(
    private readonly context: QuickJSAsyncContext,
    private readonly options: SandboxOptions,
  ) {
    context.runtime.setMaxStackSize(STACK_BYTES);
    context.runtime.setInterruptHandler(
      () => performance.now() > this.deadline || this.refusal !== undefined,
    );
    const hostFunctions = {
      hostLog: context.newFunction('log', (text) => {
        options.log(shorten(context.getString(text), 2000));
      }),
      hostFake: context.newFunction('fake', (json) => {
        const [name = '', ...args] = JSON.parse(context.getString(json)) as string[];
        return context.newString(JSON.stringify(fake(faker, name, args)));
      }),
      hostRequest: context.newAsyncifiedFunction('request', async (json) =>
        context.newString(JSON.stringify(await this.send(context.getString(json)))),
      ),
    };
    for (const [name, handle] of Object.entries(hostFunctions)) context.setProp(context.global, name, handle);
  }

  static async open(options: SandboxOptions): Promise<Sandbox> {
    const wasmMemory = new WebAssembly.Memory({
      initial: 16 * PAGES_PER_MB,
      maximum: MEMORY_MB * PAGES_PER_MB,
    });
    const module = await newQuickJSAsyncWASMModuleFromVariant(newVariant(variant, { wasmMemory }));
    const sandbox = new Sandbox(module.newContext(), options);
    await sandbox.evaluate(PRELUDE);
    return sandbox;
  }

  /** Returns the code's value as text. As in Maestro it runs in a function of its own, so its variables end with it. */
  run(code: string): Promise<string> {
    return this.evaluate(`(function () { return eval(${JSON.stringify(code)}) })()`, code.includes('\n'));
  }

  private async evaluate(code: string, hasLines = false): Promise<string> {
    const { context } = this;
    this.deadline = performance.now() + MAX_MS;
    const result = await context.evalCodeAsync(code, 'script').catch((error: unknown) => {
      throw stopped(`The script broke its sandbox (${messageOf(error)}).`);
    });
    const handle = result.error ?? result.value;
    const text = context.getString(handle).slice(0, MAX_RESULT_LENGTH);
    const stack =
      result.error && context.typeof(handle) === 'object'
        ? context.getProp(handle, 'stack').consume((each) => context.getString(each))
        : '';
    handle.dispose();
    if (this.refusal) throw this.refusal;
    if (!result.error) return text;
    // Failing to get memory can itself take seconds.
    if (performance.now() > this.deadline && !text.includes('out of memory'))
      throw stopped(`The script ran for more than ${MAX_MS / 1000} s.`);
    if (/out of memory|string too long|^(null)?$/.test(text))
      throw stopped(`The script needed more than ${MEMORY_MB} MB.`);
    const line = hasLines ? /<input>:(\d+)/.exec(stack)?.[1] : undefined;
    throw newError.SCRIPT_FAILED(
      `The script failed${line ? ` on its line ${line}` : ''}: ${shorten(text, 500)}.`,
    );
  }

  private async send(json: string): Promise<object> {
    const started = performance.now();
    try {
      if (this.refusal) throw this.refusal;
      return await request(JSON.parse(json), this.options.allowedHosts);
    } catch (error) {
      if (error instanceof TapwardenError) this.refusal = error;
      return { error: `http: ${messageOf(error instanceof Error && error.cause ? error.cause : error)}` };
    } finally {
      // Waiting for a server is not the script's own time.
      this.deadline += performance.now() - started;
    }
  }
}

const stopped = (message: string): TapwardenError =>
  newError.SCRIPT_STOPPED(message, 'Look for a loop or a recursion that does not end.');
