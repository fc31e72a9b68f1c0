import { writeFile } from 'node:fs/promises';
import { newError } from '#shared/errors';
import type { Decision, Release } from '#shared/suites/release';
import { releaseHtml } from '../../runs/reports/suite-html';
import { requireReplaceable, writeOutput } from '../../system/output-file';
import type { Services } from '../services';
import { shareable } from './shareable';

export interface BuildChoice {
  /** The latest by default. */
  build?: string;
  against?: string;
}

export async function readRelease(
  { suites, signOffs, bugs }: Services,
  { build, against }: BuildChoice,
): Promise<Release> {
  const [signed, { links }] = await Promise.all([signOffs.read(), bugs.read()]);
  return suites.release({ build, against }, { signOffs: signed.signOffs, links });
}

/** Adds a sign-off, and keeps the earlier ones. With `seen`, it is refused if the results have changed since that revision. */
export async function signRelease(
  services: Services,
  choice: BuildChoice,
  { name, decision, comment }: Decision,
  seen?: number,
): Promise<Release> {
  const { build, revision, counts } = await readRelease(services, choice);
  if (seen !== undefined && seen !== revision)
    throw newError.FILE_CHANGED(
      'The results of this build have changed since you opened the page.',
      'Look at them, and sign again.',
    );
  await services.secrets.load();
  const signOff = {
    build: build.name,
    at: new Date().toISOString(),
    name,
    decision,
    comment: services.secrets.mask(comment),
    revision,
    counts,
  };
  await services.signOffs.update(({ signOffs }) => ({ signOffs: [...signOffs, signOff] }));
  return readRelease(services, { ...choice, build: build.name });
}

export async function exportRelease(
  services: Services,
  release: Release,
  { file, replace = false }: { file: string; replace?: boolean },
): Promise<void> {
  const html = releaseHtml(await shareable(services, release));
  if (replace) await requireReplaceable(file, 'html');
  await writeOutput(file, { replace }, (draft) => writeFile(draft, html));
}
