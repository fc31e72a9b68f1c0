import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { isMap, isScalar, isSeq, stringify } from 'yaml';
import { z } from 'zod';
import { explain, TapwardenError } from '#shared/errors';
import { commandOf, conditionSchema, headerKeys } from '#shared/flows/commands';
import type { FlowDiagnostic } from '#shared/flows/reports';
import { flag, isValues, listOf, text, type Values, variables } from '#shared/flows/values';
import { didYouMean } from '#shared/selectors/similarity';
import { oneLine, quoted, shorten } from '#shared/text';
import { nextTurn } from '../../system/next-turn';
import { expressionsIn } from '../scripting/template';
import { tableWorker } from '../tables/table-worker';
import { type Flow, type FlowStep, type Instruction, isStepOf } from './flow';
import { readFlowText } from './flow-file';
import { instructionOf, isDroidClaw, issueOfInstruction } from './instructions';
import { beside, isFile, shownPath } from './paths';
import { FlowSyntaxError, Source } from './source';
import { errorInScript, isExpression, issueAbout } from './validation';

const MAX_INCLUDE_DEPTH = 20;
const ABOUT_AN_APP = [
  'launchApp',
  'stopApp',
  'killApp',
  'clearState',
  'setPermissions',
  'assertInFront',
] as const;

const headerSchema = z.object({
  appId: text.optional(),
  /** A flow for the web names its address in place of an app. */
  url: text.optional(),
  expectedErrors: listOf(text).optional(),
  failOnServerError: flag,
  name: text.nullish(),
  tags: listOf(text).nullish(),
  env: variables.nullable(),
  properties: variables.nullable(),
  case: z.object({ id: text, section: text.optional(), preconditions: text.optional() }).optional(),
  data: z
    .union([text, z.array(variables.unwrap()).min(1)], 'must be a file, or a list of rows with their values')
    .optional(),
});
const commonSchema = z.object({ label: text.optional(), optional: flag });

/** What the steps of one file share while it is read. */
interface ReadContext {
  source: Source;
  appId?: string;
  /** The files that lead to this one, and itself. */
  chain: string[];
  /** Set inside a step that runs only if its condition is true. */
  isConditional?: boolean;
}

/** Reads flows and their sub-flows, and collects every error before a run starts. */
export class FlowReader {
  readonly faults: FlowDiagnostic[] = [];
  private readonly known = new Map<string, Flow | undefined>();

  /** `unsaved` has text that is used in place of a file's content. */
  constructor(private readonly unsaved = new Map<string, string>()) {}

  get errors(): FlowDiagnostic[] {
    return this.faults.filter(({ warning }) => !warning);
  }

  async read(file: string, chain: string[] = [], appId?: string): Promise<Flow | undefined> {
    const identity = await realpath(file).catch(() => file);
    if (this.known.has(identity)) return this.known.get(identity);
    const flow = await this.noting(file, async () => {
      const source = new Source(file, this.unsaved.get(file) ?? (await readFlowText(file)));
      // Parsing and checking each take a while the first time.
      await nextTurn();
      return this.flowIn({ source, appId, chain: [...chain, identity] });
    });
    this.known.set(identity, flow);
    return flow;
  }

  private async flowIn(reading: ReadContext): Promise<Flow> {
    const source: Source = reading.source;
    const [first, second, third] = source.documents;
    const isWorkflow = second === undefined && source.at(first, 'steps') !== undefined;
    const header = isWorkflow || second !== undefined ? first : undefined;
    const body = isWorkflow ? source.at(first, 'steps') : (second ?? first);
    if (third !== undefined)
      source.refuse(third, 'A flow has one header and one list of commands. Remove the "---" above this.');
    if (!isSeq(body) || body.items.length === 0)
      source.refuse(
        body,
        'There are no commands here. A flow is a header, a line "---", then commands that each start with "- ".',
      );

    const written = source.valueOf(header) ?? {};
    const issue = issueAbout(written, headerSchema, 'The header');
    if (issue) source.refuse(header, issue.message, issue.path);
    const { url, appId = url, name, tags, env, properties, data, ...rest } = headerSchema.parse(written);
    this.checkExpressions(source, header, [appId, env]);
    if (!isWorkflow) this.warnOfStrayKeys(source, header, Object.keys(written));

    const inner = { ...reading, appId: appId ?? reading.appId };
    const steps = await this.steps(body, inner, isWorkflow);
    if (isDroidClaw(body.items.map((item) => nameAndNode(source, item)[0])))
      for (const step of steps)
        if (isStepOf(step, 'launchApp')) step.args = { stopApp: 'false', permissions: {}, ...step.args };
    return {
      source,
      name: name || path.parse(source.file).name,
      appId,
      tags: tags ?? [],
      env: env ?? {},
      properties: properties ?? {},
      onStart: await this.steps(source.at(header, 'onFlowStart'), inner),
      steps,
      onComplete: await this.steps(source.at(header, 'onFlowComplete'), inner),
      continueOnFailure: isWorkflow,
      ...rest,
      data:
        typeof data === 'string'
          ? await tableWorker
              .call('readDataRows', beside(source.file, data))
              .catch((error: unknown) => source.refuse(header, explain(TapwardenError.from(error)), ['data']))
          : data,
    };
  }

  private warnOfStrayKeys(source: Source, header: unknown, keys: string[]): void {
    for (const key of keys.filter((each) => !headerKeys.includes(each))) {
      const message = `${quoted(key)} has no effect here. ${didYouMean(key, headerKeys) ?? ''}`.trim();
      this.faults.push({ file: source.file, line: source.lineOf(header, [key]), message, warning: true });
    }
  }

  private async steps(given: unknown, reading: ReadContext, areGoals = false): Promise<FlowStep[]> {
    const source: Source = reading.source;
    const list = source.resolve(given);
    if (source.valueOf(list) === null) return [];
    if (!isSeq(list)) source.refuse(list, 'This must be a list of commands that each start with "- ".');
    const steps: FlowStep[] = [];
    for (const item of list.items) {
      const step = await this.noting(source.file, () => this.step(item, reading, areGoals));
      if (step) steps.push(step);
    }
    steps.forEach((step, position) => (step.next = steps[position + 1]));
    return steps;
  }

  private async step(item: unknown, reading: ReadContext, isGoal: boolean): Promise<FlowStep> {
    const source: Source = reading.source;
    const whole = source.valueOf(item);
    const [first, inner] = nameAndNode(source, item);
    // A workflow's step has its options beside its goal.
    const isFlatGoal = isValues(whole) && typeof whole.goal === 'string';
    if (isGoal && !isFlatGoal) source.refuse(item, 'Each step of a workflow needs a "goal".');
    const [name, node] = isFlatGoal ? ['goal', item] : [first, inner];
    const [, stray] = isValues(whole) && !isFlatGoal ? Object.keys(whole) : [];
    if (stray !== undefined)
      source.refuse(
        item,
        `${quoted(stray)} has the same indentation as ${name}. Indent it further to make it an option, or start it with "- ".`,
        [stray],
      );

    const written = isFlatGoal ? renamed(whole, 'goal', 'text') : isValues(whole) ? whole[name] : null;
    const instruction = instructionOf(name, written);
    if (typeof instruction === 'string') source.refuse(item, instruction);
    const { condition: conditionKey, runs } =
      'command' in instruction ? commandOf(instruction.command) : { condition: undefined, runs: undefined };
    const taken = ['label', 'optional', conditionKey, runs === 'commands' && runs];
    const { label, optional, [conditionKey ?? '']: condition, commands } = instruction.args;
    const args = Object.fromEntries(Object.entries(instruction.args).filter(([key]) => !taken.includes(key)));
    const own: Instruction = { ...instruction, args };
    this.acceptAsMaestroDoes(own, label !== undefined, source, item);

    const ofCondition =
      condition === undefined
        ? undefined
        : issueAbout(condition, conditionSchema, conditionKey ?? '', Object.keys(conditionSchema.shape));
    if (ofCondition) source.refuse(node, ofCondition.message, [conditionKey ?? '', ...ofCondition.path]);
    const issue = issueAbout({ label, optional }, commonSchema, name) ?? issueOfInstruction(own);
    if (issue) source.refuse(issue.path.length > 0 && isMap(node) ? node : item, issue.message, issue.path);
    this.checkExpressions(source, item, [args, condition]);

    const step: FlowStep = {
      ...own,
      source,
      node,
      line: source.lineOf(item),
      lastLine: source.lastLineOf(item),
      summary: summaryOf(
        name,
        isValues(written) ? { ...args, ...(conditionKey && { [conditionKey]: condition }) } : written,
      ),
      label: label as string | undefined,
      optional: optional as string | undefined,
      condition,
    };
    if (isStepOf(step, ...ABOUT_AN_APP) && (args.appId ?? reading.appId) === undefined)
      source.refuse(item, `${name} needs an app. Put "appId:" in the header, or give it here.`);
    if (isValues(args.arguments))
      args.arguments = typed(source, source.at(node, 'arguments'), args.arguments);
    if (runs === 'commands' && name !== 'manual' && (commands === undefined) === (args.file === undefined))
      source.refuse(item, `${name} needs ${name === 'repeat' ? 'commands' : 'either a file or commands'}.`);
    if (name === 'repeat' && (args.times ?? condition) === undefined)
      source.refuse(item, 'repeat needs times or while, or it would never end.');
    const inside = { ...reading, isConditional: reading.isConditional === true || condition !== undefined };
    if (commands !== undefined) step.steps = await this.steps(source.at(node, 'commands'), inside);
    for (const child of step.steps ?? []) child.parent = step;
    await this.include(step, item, inside);
    return step;
  }

  /** Real suites rely on these two, so each is a warning. */
  private acceptAsMaestroDoes(step: Instruction, hasLabel: boolean, source: Source, item: unknown): void {
    const warn = (message: string): void =>
      void this.faults.push({ file: source.file, line: source.lineOf(item), message, warning: true });
    const [command, keys] = ['command' in step ? step.command : undefined, Object.keys(step.args)];
    if (command === 'inputText' && keys.includes('text')) {
      for (const key of keys.filter((each) => each !== 'text')) {
        warn(`${quoted(key)} has no effect here. inputText types into the focused field.`);
        Reflect.deleteProperty(step.args, key);
      }
    } else if (command === 'assertVisible' && hasLabel && keys.length === 0) {
      warn('This names no element, so it passes on any screen. Give a text or an id.');
      step.args.index = '0';
    }
  }

  private async include(
    step: FlowStep,
    item: unknown,
    { source, chain, appId, isConditional }: ReadContext,
  ): Promise<void> {
    const existing = async (name: string, kind: string): Promise<string> => {
      const file = beside(source.file, name);
      if (!(await isFile(file)))
        source.refuse(item, `The ${kind} ${name} is missing: there is no file ${shownPath(file)}.`);
      return file;
    };
    const { file: name, files } = step.args;
    if (isStepOf(step, 'addMedia'))
      for (const each of [files].flat()) if (!isExpression(each)) await existing(String(each), 'media file');
    if (typeof name !== 'string') return;
    if (isStepOf(step, 'runScript')) {
      const file = await existing(name, 'script');
      step.script = { file, code: await readFlowText(file) };
      const syntaxError = errorInScript(step.script.code);
      // It may be for another platform, and never run here.
      if (syntaxError) this.faults.push({ file, ...syntaxError, ...(isConditional && { warning: true }) });
      return;
    }
    const file = await existing(name, 'sub-flow');
    if (chain.includes(await realpath(file)))
      source.refuse(item, `${name} includes itself, and would never end. Use repeat for a loop.`);
    if (chain.length >= MAX_INCLUDE_DEPTH)
      source.refuse(item, `Sub-flows nest deeper than ${MAX_INCLUDE_DEPTH} files here.`);
    step.subflow = await this.read(file, chain, appId);
  }

  private checkExpressions(source: Source, node: unknown, value: unknown): void {
    for (const expression of expressionsIn(value)) {
      const syntaxError = errorInScript(expression);
      if (syntaxError) source.refuse(node, `\${${shorten(expression, 60)}}: ${syntaxError.message}`);
    }
  }

  private async noting<T>(file: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      this.faults.push(
        error instanceof FlowSyntaxError
          ? error.fault
          : { file, line: 1, message: explain(TapwardenError.from(error)) },
      );
      return undefined;
    }
  }
}

function nameAndNode(source: Source, item: unknown): [string, unknown] {
  const node = source.resolve(item);
  const [pair] = isMap(node) ? node.items : [];
  const name = source.valueOf(pair ? pair.key : node);
  return [typeof name === 'string' ? name : '', pair?.value];
}

const renamed = (values: Values, from: string, to: string): Values =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key === from ? to : key, value]));

function summaryOf(name: string, value: unknown): string {
  if (name === 'manual') return shorten(oneLine(String(isValues(value) ? value.action : value)), 160);
  const written =
    value === null ? '' : stringify(value, { schema: 'failsafe', collectionStyle: 'flow', lineWidth: 0 });
  return shorten(oneLine(/^(\{\}\s*)?$/.test(written) ? name : `${name}: ${written}`), 160);
}

/** Launch arguments are the one place where an unquoted number or boolean is not text. */
function typed(source: Source, node: unknown, values: Values): Values {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => {
      const scalar = source.at(node, key);
      const isTyped =
        isScalar(scalar) &&
        scalar.type === 'PLAIN' &&
        /^(true|false|-?(0|[1-9]\d{0,14})(\.\d+)?)$/.test(String(value));
      return [key, isTyped ? (JSON.parse(String(value)) as unknown) : value];
    }),
  );
}
