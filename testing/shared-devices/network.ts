import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { start } from '../processes';
import { root } from '../requirements';

export const [BORROWER_ADDRESS, LENDER_ADDRESS] = ['10.77.0.1', '10.77.0.2'];

/** A network namespace. It has no name, and ends with the processes that are started in it. It needs root. */
async function startHost() {
  const keeper = spawn('unshare', ['--net', 'sh', '-c', 'ip link set lo up && echo && exec cat']);
  await once(keeper.stdout, 'data');
  onTestFinished(() => void keeper.stdin.end());
  const inside = ['--target', String(keeper.pid), '--net'];
  /** Its standard input stays open. */
  const keep = (...command: string[]) => {
    const child = spawn('nsenter', [...inside, ...command]);
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  };
  const run = (command: string[], env) => {
    const running = start('nsenter', [...inside, ...command], env);
    onTestFinished(() => running.stop());
    return running;
  };
  return {
    pid: keeper.pid,
    keep,
    run,
    cli: (args: string[], env) => run([process.execPath, path.join(root, 'bin/tapwarden.js'), ...args], env),
    sh: (script: string) => String(execFileSync('nsenter', [...inside, 'sh', '-ec', script])),
    /** Makes a port of the test's own loopback answer on this host's loopback, through a Unix socket. */
    async expose(port: number) {
      const socket = path.join(shortFolder(), 'port');
      const server = createServer((near) => join(near, connect(port, '127.0.0.1'))).listen(socket);
      onTestFinished(() => void server.close());
      const script = `const net = require('net');
        net.createServer((near) => (${join})(near, net.connect('${socket}'))).listen(${port}, '127.0.0.1', console.log)`;
      await once(keep(process.execPath, '-e', script).stdout, 'data');
    },
  };
}

function join(one, other) {
  one
    .setNoDelay()
    .on('error', () => other.destroy())
    .pipe(other);
  other
    .setNoDelay()
    .on('error', () => one.destroy())
    .pipe(one);
}

/** The path of a socket may have only about 100 bytes. */
function shortFolder() {
  const folder = mkdtempSync(path.join(os.tmpdir(), 'tapwarden-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Two hosts, and between them a third that delays each packet. wirefilter does that, because not every kernel has netem. */
export async function startNetwork(delayMs: number) {
  const [borrower, lender, middle] = [await startHost(), await startHost(), await startHost()];
  for (const [side, host, address] of [
    ['0', borrower, BORROWER_ADDRESS],
    ['1', lender, LENDER_ADDRESS],
  ]) {
    middle.sh(`ip link add name veth${side} type veth peer name eth0 netns ${host.pid}
      ip tuntap add dev tap${side} mode tap
      ip link add name bridge${side} up type bridge
      for each in veth${side} tap${side}; do ip link set dev $each up master bridge${side}; done`);
    host.sh(`ip address add ${address}/24 dev eth0; ip link set dev eth0 up`);
  }
  const hub = path.join(shortFolder(), 'hub');
  middle.keep('vde_switch', '--hub', '--tap', 'tap0', '--sock', hub);
  await expect.poll(() => middle.sh(`test -S ${hub}/ctl; echo ready`)).toContain('ready');
  middle.keep('wirefilter', '-v', `${hub}:tap://tap1`, '-d', String(delayMs));
  /** On the far side of a bridge, so that neither host is told. */
  const setLink = (state: 'up' | 'down') =>
    void middle.sh(`ip link set dev tap1 ${state === 'up' ? 'master bridge1' : 'nomaster'}`);
  return { borrower, lender, setLink };
}
