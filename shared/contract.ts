import { z } from 'zod';
import {
  backendsSchema,
  deviceInfoSchema,
  deviceListSchema,
  findingSchema,
  knownDevicesSchema,
  profileSchema,
  tunnelSchema,
  videoPacketSchema,
} from './devices';
import { errorInfoSchema } from './errors';
import { suiteStateSchema } from './flows/results';
import { type MenuCommand, menuCommands } from './menu-commands';
import { agentMethods } from './methods/agents';
import { explorationMethods } from './methods/explorations';
import { exportMethods } from './methods/exports';
import { flowMethods, testFileMethods } from './methods/flows';
import { libraryMethods } from './methods/library';
import { method, none } from './methods/method';
import { reviewMethods } from './methods/review';
import { sharingMethods } from './methods/sharing';
import { bugMethods, caseMethods, suiteMethods } from './methods/suites';
import { askSchema, plannerInfoSchema, runEventSchema, runIdSchema, testerAnswerSchema } from './runs/events';
import { recordingLevelSchema } from './runs/evidence';
import { checkSchema } from './screen/checks';
import { frameSchema, screenSchema } from './screen/model';
import { selfTestReportSchema } from './self-test';
import {
  maxCostSchema,
  maxStepsSchema,
  maxTokensSchema,
  modelSchema,
  settingsSchema,
  visionSchema,
} from './settings';
import { bytesSchema } from './streams';
import { webDriverRequestSchema } from './webdriver';

export const MAX_GOAL_LENGTH = 10_000;
export const MAX_UPLOAD_BYTES = 2 * 1024 ** 3;
export const UPLOAD_PIECE = 512 * 1024;

const device = z.string().min(1).max(500);
const address = z.string().max(300);
const run = runIdSchema;
const appName = z.string().trim().min(1).max(500);
const action = z.looseObject({ action: z.string() });
const key = z.string().max(4096).optional();
const upload = z.uuid();
const hostPath = z.string().max(4096);

export const goalSchema = z.object({
  device,
  goal: z.string().trim().min(1, 'must not be empty').max(MAX_GOAL_LENGTH),
  ask: askSchema,
  /** Texts that must be on the final screen. */
  expect: z.array(z.string().trim().min(1, 'must not be empty').max(1000)).max(100),
  /** Further checks on the final screen. */
  checks: z
    .array(checkSchema.extend({ text: z.string().trim().min(1, 'must not be empty').max(1000) }))
    .max(100)
    .optional(),
  app: appName.optional(),
  /** With these or `app`, using any other app is risky. */
  allowedApps: z.array(appName).max(100).optional(),
  maxSteps: maxStepsSchema.optional(),
  maxCost: maxCostSchema.optional(),
  maxTokens: maxTokensSchema.optional(),
  vision: visionSchema.optional(),
  model: z.string().trim().min(1).max(500).optional(),
  /** These two come from the settings by default. */
  recording: recordingLevelSchema.optional(),
  video: z.boolean().optional(),
  /** The first run of those that this one repeats. */
  series: run.optional(),
});
export type GoalRequest = z.infer<typeof goalSchema>;

/** A frame of the live view. `serial` lets a click say which frame its index came from. */
const liveFrameSchema = frameSchema.extend({ device, serial: z.int(), backends: backendsSchema.optional() });
export type LiveFrame = z.infer<typeof liveFrameSchema>;

/** `problem` is set when the action failed and still has output to show. */
const actResultSchema = z.object({
  words: z.string(),
  message: z.string(),
  output: z.string().optional(),
  problem: errorInfoSchema.optional(),
});
export type ActResult = z.infer<typeof actResultSchema>;

const runCommandSchema = z.discriminatedUnion('do', [
  z.object({ do: z.enum(['pause', 'step', 'resume', 'take_over']) }),
  z.object({ do: z.literal('ask'), ask: askSchema }),
  z.object({ do: z.literal('hint'), text: z.string().trim().min(1).max(2000) }),
]);
export type RunCommand = z.infer<typeof runCommandSchema>;

export const secretNameSchema = z.string().regex(/^\w{1,100}$/, 'must be letters, digits and underscores');
export const MAX_SECRET_LENGTH = 2000;
/** No value ever comes back. */
const secretsSchema = z.array(
  z.object({ name: z.string(), place: z.enum(['keychain', 'memory', 'variable']) }),
);
export type SecretInfo = z.infer<typeof secretsSchema>[number];

const setupSchema = z.object({
  settings: settingsSchema,
  planner: plannerInfoSchema,
  modelFromVariables: z.boolean(),
  /** Where the key of the model in the settings is kept. */
  key: z.enum(['none', 'keychain', 'memory']),
  problem: errorInfoSchema.optional(),
});
export type Setup = z.infer<typeof setupSchema>;

/** Driving devices, and what that needs set up. */
const liveMethods = {
  'devices.list': method(none, deviceListSchema),
  /** With `ifOpen`, it fails with NO_SESSION rather than rent a session. */
  'devices.observe': method({ device, ifOpen: z.boolean().optional() }, liveFrameSchema),
  'devices.release': method({ device }, none),
  /** The frame that was sent last, for a page that has reloaded during a run. */
  'devices.lastFrame': method({ device }, liveFrameSchema.nullable()),
  'devices.apps': method({ device }, z.array(z.string())),
  'devices.act': method({ device, frame: z.int(), action }, actResultSchema),
  'devices.cancel': method({ device }, none),
  'devices.connect': method({ device }, backendsSchema),
  'devices.mirror': method({ device, on: z.boolean() }, none),
  'dialogs.chooseFolder': method(none, hostPath.nullable()),
  'dialogs.chooseFiles': method({ extensions: z.array(z.string().max(10)).max(10) }, z.array(hostPath)),
  'uploads.append': method(
    {
      upload,
      name: z.string().min(1).max(200),
      bytes: bytesSchema.refine(({ length }) => length <= UPLOAD_PIECE),
    },
    hostPath,
  ),
  'uploads.discard': method({ upload }, none),
  'dumps.read': method({ path: hostPath }, screenSchema),
  'connections.known': method(none, knownDevicesSchema),
  'connections.saveProfile': method(profileSchema, knownDevicesSchema),
  'connections.connect': method({ address }, deviceInfoSchema),
  'connections.saveWebDriver': method(webDriverRequestSchema, deviceInfoSchema),
  'connections.pair': method({ address, code: z.string().max(20) }, none),
  'connections.forget': method({ name: address }, knownDevicesSchema),
  'connections.diagnose': method({ device }, z.array(findingSchema)),
  'connections.setUpPortal': method({ device, apk: hostPath.optional() }, backendsSchema),
  'connections.setUpHelper': method({ device }, none),
  'connections.cleanUp': method({ device }, z.array(z.string())),
  'connections.isDedicated': method({ device }, z.boolean()),
  'connections.dedicate': method({ device, dedicated: z.boolean() }, none),
  'connections.selfTest': method({ device }, z.object({ report: selfTestReportSchema, file: z.string() })),
  'runs.start': method(goalSchema, z.object({ run })),
  'runs.decide': method(
    {
      run,
      step: z.int(),
      approved: z.boolean(),
      reason: z.string().max(2000).optional(),
      edit: action.optional(),
      forRestOfRun: z.boolean().optional(),
    },
    none,
  ),
  /** Answers a manual step. `automate` saves what was done as its commands, with these assertions. Returns warnings. */
  'runs.answer': method(
    testerAnswerSchema.extend({ run, request: z.int(), automate: z.array(checkSchema).max(100).optional() }),
    z.array(z.string()),
  ),
  'runs.control': method({ run, order: runCommandSchema }, none),
  'runs.stop': method({ run }, none),
  'runs.active': method(none, z.array(run)),
  /** Ends the device's manual run, so that the next action begins a new one. Returns the run that ended. */
  'runs.endManual': method({ device }, run.nullable()),
  'runs.check': method({ device, frame: z.int(), index: z.int() }, none),
  /** Redacted text for a bug report about Tapwarden. */
  'diagnostics.read': method(none, z.string()),
  'setup.read': method(none, setupSchema),
  'setup.save': method(
    // An absent key keeps the saved one; an empty one forgets it.
    { settings: settingsSchema, key, base: settingsSchema.optional() },
    setupSchema,
  ),
  'models.list': method({ model: modelSchema, key }, z.array(z.string())),
  'models.test': method({ model: modelSchema, key }, z.string()),
  'secrets.list': method(none, secretsSchema),
  'secrets.save': method(
    { name: secretNameSchema, value: z.string().min(1).max(MAX_SECRET_LENGTH) },
    secretsSchema,
  ),
  'secrets.delete': method({ name: secretNameSchema }, secretsSchema),
};

/** All that the renderer can ask of the main process. Both ends validate what arrives against this. */
export const methods = {
  ...liveMethods,
  ...flowMethods,
  ...testFileMethods,
  ...libraryMethods,
  ...reviewMethods,
  ...exportMethods,
  ...agentMethods,
  ...sharingMethods,
  ...caseMethods,
  ...suiteMethods,
  ...bugMethods,
  ...explorationMethods,
};

export type Method = keyof typeof methods;
export type Params<Name extends Method> = z.infer<(typeof methods)[Name]['params']>;
export type Result<Name extends Method> = z.infer<(typeof methods)[Name]['result']>;

/** The main process's side of some of the methods. */
export type Handlers<Names extends Method = Method> = {
  [Name in Names]: (params: Params<Name>) => Returned<Result<Name>>;
};

/** A handler with no result returns nothing, which is sent as null. */
type Returned<Value> = [Value] extends [null] ? Promise<void> | void : Promise<Value> | Value;

export const requestSchema = z.object({
  method: z.enum(Object.keys(methods) as Method[]),
  params: z.unknown(),
});

export const replySchema = z.union([
  z.object({ problem: errorInfoSchema }),
  z.object({ result: z.unknown() }),
]);
export type Reply = z.infer<typeof replySchema>;

/** Events that the main process sends to the renderer. */
export const serverEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('devices'), list: deviceListSchema }),
  z.object({ type: z.literal('tunnels'), tunnels: z.array(tunnelSchema) }),
  z.object({ type: z.literal('message'), text: z.string() }),
  z.object({ type: z.literal('frame'), frame: liveFrameSchema }),
  z.object({ type: z.literal('video'), device, packet: videoPacketSchema }),
  z.object({ type: z.literal('video_ended'), device, problem: errorInfoSchema }),
  z.object({ type: z.literal('progress'), device, bytes: z.number() }),
  z.object({ type: z.literal('event'), run, position: z.int(), event: runEventSchema }),
  z.object({ type: z.literal('suite'), suite: suiteStateSchema }),
  z.object({ type: z.literal('menu'), command: z.enum(Object.keys(menuCommands) as MenuCommand[]) }),
  z.object({ type: z.literal('thinking'), run, text: z.string() }),
]);
export type ServerEvent = z.infer<typeof serverEventSchema>;

/** What Electron IPC and the loopback WebSocket each provide to the renderer. */
export interface Transport {
  request(request: unknown): Promise<unknown>;
  listen(onNotice: (notice: unknown) => void): void;
}
