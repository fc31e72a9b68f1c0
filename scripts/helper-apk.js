// The Android snapshot helper, which comes from the npm package agent-device and is never committed.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readJson, root } from './project.js';

export const HELPER_SOURCE = path.join(root, 'node_modules', 'agent-device');
export const HELPER_APK = path.join(root, 'dist', 'android', 'snapshot-helper.apk');

/** Throws unless it is the build whose protocol we have read. */
export function helperApk() {
  const { version, sha256 } = readJson('shared/snapshot-helper.json');
  const name = `agent-device-android-snapshot-helper-${version}.apk`;
  const bytes = readFileSync(path.join(HELPER_SOURCE, 'android', 'snapshot-helper', 'dist', name));
  if (createHash('sha256').update(bytes).digest('hex') === sha256) return bytes;
  throw new Error(`${name} does not have the hash in shared/snapshot-helper.json. Run "npm ci".`);
}

export function writeHelperApk() {
  mkdirSync(path.dirname(HELPER_APK), { recursive: true });
  writeFileSync(HELPER_APK, helperApk());
}
