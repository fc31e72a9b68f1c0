import type { Handlers } from '../../../shared/contract';
import type { libraryMethods } from '../../../shared/methods/library';
import type { Core } from '../core';
import { annotate, readAnnotations } from '../../runs/annotations';

export const libraryHandlers = (core: Core): Handlers<keyof typeof libraryMethods> => ({
  'runs.list': () => core.runs.list(),
  'runs.annotations': ({ run }) => readAnnotations(core.runs.folderOf(run)),
  'runs.annotate': ({ run, change }) => annotate(core.runs.folderOf(run), change),
});
