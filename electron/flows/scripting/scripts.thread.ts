import { expose } from '../../system/thread';
import { Sandbox } from './sandbox';

const MAX_LINES = 100;

const logged: string[] = [];
let sandbox: Sandbox | undefined;

export const jobs = expose({
  async run(code: string, allowedHosts: string[]): Promise<string> {
    sandbox ??= await Sandbox.open({
      allowedHosts,
      log: (text) => logged.length < MAX_LINES && logged.push(text),
    });
    return sandbox.run(code);
  },
  takeLog: (): string[] => logged.splice(0),
});
