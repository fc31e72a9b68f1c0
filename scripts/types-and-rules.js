// The type checker and ESLint in one process. Apart, each would read the project and work out its types.
import { ESLint } from 'eslint';
import path from 'node:path';
import ts from 'typescript';
import { root } from './project.js';

const host = { getCurrentDirectory: () => root, getCanonicalFileName: String, getNewLine: () => '\n' };

function report(diagnostics) {
  process.stdout.write(ts.formatDiagnostics(diagnostics, host));
  if (diagnostics.length > 0) process.exitCode = 1;
}

function checkedProgram(configFile) {
  const config = ts.getParsedCommandLineOfConfigFile(path.join(root, configFile), undefined, {
    ...ts.sys,
    onUnRecoverableConfigFileDiagnostic: (diagnostic) => report([diagnostic]),
  });
  const program = ts.createProgram({
    rootNames: config.fileNames,
    options: config.options,
    configFileParsingDiagnostics: ts.getConfigFileParsingDiagnostics(config),
  });
  report(ts.getPreEmitDiagnostics(program));
  return program;
}

// A file is linted with the first program that has it.
const programs = ['tsconfig.json', 'renderer/tsconfig.json'].map(checkedProgram);
const { configWith } = await import('../eslint.config.js');
const eslint = new ESLint({ cwd: root, overrideConfigFile: true, overrideConfig: configWith({ programs }) });
const results = await eslint.lintFiles('.');
process.stdout.write(await (await eslint.loadFormatter()).format(results));
if (results.some(({ errorCount }) => errorCount > 0)) process.exitCode = 1;
