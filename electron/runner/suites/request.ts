import path from 'node:path';
import { newError } from '#shared/errors';
import type { Part } from '#shared/flows/results';
import type { SuiteLog, SuiteOptions } from '#shared/suites/suite';
import type { Services } from '../../services/services';

export interface SuiteRequest {
  /** `devices` is empty if the person has named none. */
  options: SuiteOptions;
  /** Those that the person has given, without those of the environment. */
  variables: Record<string, string>;
  /** The suite run that is continued, or whose failures are run again. */
  earlier?: { log: SuiteLog; isResumed: boolean };
  /** A part of one test is run to try an edit, and is not stored as a suite run. */
  part?: Part;
  series?: string;
}

export type GivenRequest = Omit<SuiteRequest, 'earlier'> & { resume?: string; onlyFailed?: string };

/** A suite run can be resumed from any folder. */
function withFullPaths(options: SuiteOptions): SuiteOptions {
  const [config, data, output] = [options.config, options.data, options.output].map(
    (file) => file && path.resolve(file),
  );
  const [paths, install] = [options.paths, options.install].map((files) =>
    files?.map((file) => path.resolve(file)),
  );
  return {
    ...options,
    paths: paths ?? [],
    install: install?.length ? install : undefined,
    config,
    data,
    output,
  };
}

/** Adds the options of the earlier suite run, if one is named. */
export async function resolveRequest(
  { suites }: Services,
  { resume, onlyFailed, ...request }: GivenRequest,
): Promise<SuiteRequest> {
  const given = withFullPaths(request.options);
  const id = resume ?? onlyFailed;
  if (id === undefined) return { ...request, options: given };
  const log = await suites.log(id);
  const { options: old, variableNames, mergedFrom } = log.header;
  const missing = variableNames.filter((name) => !Object.hasOwn(request.variables, name));
  if (mergedFrom && (resume !== undefined || given.paths.length === 0))
    throw newError.USAGE(
      `The suite run ${id} was merged from shards, so its tests are not known here.`,
      `Name them: tapwarden test FOLDER --only-failed ${id}`,
    );
  if (missing.length > 0)
    throw newError.USAGE(
      `The suite run ${id} was given the variables ${missing.join(', ')}. Their values are not stored.`,
      'Give them again, with -e or in the run options.',
    );
  const devices =
    given.devices.length === 0 || (old.eachDevice && resume !== undefined) ? old.devices : given.devices;
  const options: SuiteOptions =
    resume !== undefined
      ? { ...old, devices, sessions: given.sessions ?? old.sessions, install: given.install ?? old.install }
      : {
          ...given,
          ...(given.paths.length === 0 && {
            paths: old.paths,
            config: old.config,
            includeTags: old.includeTags,
            excludeTags: old.excludeTags,
          }),
          devices: mergedFrom ? given.devices : devices,
          eachDevice: old.eachDevice,
          conditions: old.conditions,
          data: given.data ?? old.data,
          encoding: given.encoding ?? old.encoding,
          allowedHosts: [...given.allowedHosts, ...old.allowedHosts],
          timeoutMs: given.timeoutMs ?? old.timeoutMs,
        };
  return { ...request, options, earlier: { log, isResumed: resume !== undefined } };
}
