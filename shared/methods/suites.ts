import { z } from 'zod';
import { bugDraftSchema, bugLinkSchema, issueLinkSchema, trackerSchema } from '../bugs';
import { importedCasesSchema, mappingSchema, readOptionsSchema, testCaseSchema } from '../cases/case';
import { errorInfoSchema } from '../errors';
import { runIdSchema as id } from '../runs/events';
import { listedBuildSchema } from '../suites/builds';
import { historySchema, overviewSchema } from '../suites/history';
import { decisionSchema, releaseSchema } from '../suites/release';
import { suiteSchema, suiteSummarySchema, unreadableSuiteSchema } from '../suites/suite';
import { method, none, savedExportSchema as saved } from './method';

const path = z.string().max(4096);
const name = z.string().max(1000);
const download = z.uuid();

export const suiteExtensions = { html: 'html', junit: 'xml', csv: 'csv', xlsx: 'xlsx', zip: 'zip' };
export type SuiteFormat = keyof typeof suiteExtensions;
export const suiteFormats = Object.keys(suiteExtensions) as SuiteFormat[];

export const suiteExportName = (suite: string, format: SuiteFormat): string =>
  `tapwarden-suite-${suite}.${suiteExtensions[format]}`;
export const releaseExportName = (build: string): string =>
  `release-${
    build
      .match(/[\p{L}\p{N}.]+/gu)
      ?.join('-')
      .slice(0, 80) ?? ''
  }.html`;

export const caseMethods = {
  /** The first cases of a file, as they would be imported. */
  'cases.preview': method(
    { path, options: readOptionsSchema },
    z.object({
      cases: z.array(testCaseSchema),
      total: z.int(),
      steps: z.int(),
      warnings: z.array(z.string()),
      mapping: mappingSchema.optional(),
      problem: errorInfoSchema.optional(),
    }),
  ),
  'cases.import': method(
    { path, folder: path, options: readOptionsSchema, app: name.optional() },
    importedCasesSchema,
  ),
};

const choice = z.object({ build: name.optional(), against: name.optional() });

export const suiteMethods = {
  'suites.list': method(
    none,
    z.object({ suites: z.array(suiteSummarySchema), unreadable: z.array(unreadableSuiteSchema) }),
  ),
  'suites.read': method({ suite: id }, suiteSchema),
  'suites.export': method({ suite: id, format: z.enum(suiteFormats), download }, saved),
  'suites.overview': method({ app: name.optional() }, overviewSchema),
  'suites.history': method({ app: name, test: z.string() }, historySchema),
  'releases.list': method(none, z.array(listedBuildSchema)),
  'releases.read': method(choice, releaseSchema),
  /** `revision` is that of the release that the person has looked at. */
  'releases.sign': method(decisionSchema.extend({ ...choice.shape, revision: z.int() }), none),
  'releases.export': method(choice.extend({ build: name, download }), saved),
};

export const bugMethods = {
  'bugs.tracker': method(
    none,
    z.object({
      tracker: trackerSchema.optional(),
      token: z.enum(['none', 'keychain', 'memory', 'variable']),
    }),
  ),
  /** An absent token keeps the saved one. */
  'bugs.saveTracker': method({ tracker: trackerSchema, token: z.string().max(4096).optional() }, none),
  'bugs.links': method(none, z.array(bugLinkSchema)),
  /** Opens an issue that was filed from this computer. */
  'bugs.open': method({ url: issueLinkSchema.shape.url }, none),
  'bugs.draft': method({ run: id }, bugDraftSchema),
  /** Sends the draft that has this digest, with this title and only these attachments. */
  'bugs.file': method(
    { run: id, digest: z.string(), title: z.string().trim().min(1).max(255), attachments: z.array(name) },
    issueLinkSchema.extend({ warnings: z.array(z.string()) }),
  ),
};
