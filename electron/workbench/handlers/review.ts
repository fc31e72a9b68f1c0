import type { Handlers } from '../../../shared/contract';
import { promptSchema, type reviewMethods } from '../../../shared/methods/review';
import { readAttachment, readJsonAttachment, readLogLines } from '../../runs/attachments';
import type { Core } from '../core';

export const reviewHandlers = (core: Core): Handlers<keyof typeof reviewMethods> => ({
  'runs.read': ({ run }) => core.runs.read(run),
  'runs.file': ({ run, file }) => readAttachment(core.runs.folderOf(run), file, (bytes) => bytes),
  'runs.prompt': ({ run, file }) => readJsonAttachment(core.runs.folderOf(run), file, promptSchema),
  'runs.log': ({ run, files }) => readLogLines(core.runs.folderOf(run), files),
});
