import { dirname, isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * The folder of the module whose top level has led to this call of `callee`. That is the file which the command would
 * be given, also where a function of another file makes the plan.
 */
export function callingFolder(callee: (...args: never[]) => unknown): string | undefined {
  const saved = {
    prepareStackTrace: Reflect.get(Error, 'prepareStackTrace'),
    stackTraceLimit: Error.stackTraceLimit,
  };
  const trace: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, {
    prepareStackTrace: (_error: unknown, sites: unknown) => sites,
    stackTraceLimit: 30,
  });
  try {
    Error.captureStackTrace(trace, callee);
    const unnamed = trace.stack?.filter((site) => !site.getFunctionName() && site.getFileName()) ?? [];
    // A loader wraps a module in a function that starts on its first line. After an `await`, that frame is gone.
    const file = (unnamed.find((site) => site.getEnclosingLineNumber() === 1) ?? unnamed[0])?.getFileName();
    const path = file?.startsWith('file:') ? fileURLToPath(file) : file;
    return path && isAbsolute(path) ? dirname(path) : undefined;
  } finally {
    Object.assign(Error, saved);
  }
}
