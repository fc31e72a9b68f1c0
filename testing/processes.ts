import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import path from 'node:path';
import { root } from './requirements';

/** The environment without whatever would point Tapwarden at a developer's own model, phone or data. */
export const cleanEnv = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(OPENAI|ANTHROPIC|GEMINI|AZURE|GROQ|OPENROUTER|OLLAMA|LLAMACPP|BEDROCK|LLM|MAX|VISION|STUCK|STREAMING|ADB|ANDROID|SCRCPY|TAPWARDEN)_|^ELECTRON_RUN/.test(
          name,
        ),
    ),
  );

export function start(program: string, args: string[], env = {}, input: string | Buffer = '', options = {}) {
  // Away from the checkout, where a developer may keep a .env.
  const child = spawn(program, args, { cwd: env.TAPWARDEN_HOME, env: { ...cleanEnv(), ...env }, ...options });
  const [out, err] = [[], []];
  child.stdout.on('data', (data) => out.push(data));
  child.stderr.on('data', (data) => err.push(data));
  child.stdin.on('error', () => undefined).end(input);
  const ended = once(child, 'close').then(([code]) => {
    const bytes = Buffer.concat(out);
    return {
      code,
      bytes,
      stdout: String(bytes),
      stderr: String(Buffer.concat(err)),
      json: () => JSON.parse(String(bytes)),
    };
  });
  const firstLine = () =>
    Promise.race([
      out.length > 0 ? String(out[0]) : once(child.stdout, 'data').then(String),
      ended.then(({ stderr }) => Promise.reject(new Error(`It ended early: ${stderr}`))),
    ]);
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return ended;
  };
  return { pid: child.pid, ended, firstLine, stop };
}

/** The built command line, as a user runs it. */
export const startCli = (args: string[], env, input?, options?) =>
  start(process.execPath, [path.join(root, 'bin/tapwarden.js'), ...args], env, input, options);

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}
