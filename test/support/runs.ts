import { InstallError, run } from 'slipway';

/** Starts a run that can be watched. `ended` resolves however it ends. */
export function start(subject, options = {}) {
  const events = [];
  const listeners = new Set();
  const onEvent = (event) => {
    events.push(event);
    for (const listener of listeners) listener();
  };
  const messages = (type) => events.filter((event) => event.type === type).map((event) => event.message);
  const ended = run(subject, { ...options, onEvent }).then(
    (result) => ({ result }),
    (error) => {
      if (!(error instanceof InstallError)) throw error;
      return { result: error.result, error };
    },
  );

  return {
    events,
    ended: ended.then(({ result, error }) => ({
      result,
      error,
      events,
      outputs: result.outputs,
      statuses: Object.fromEntries(result.steps.map(({ id, status }) => [id, status])),
      warnings: messages('warning'),
      logs: messages('log'),
      started: events.filter((event) => event.type === 'started').map((event) => event.id),
    })),
    /** Resolves once a step has reported such progress, so that a test need not sleep. */
    progress: (pattern) =>
      new Promise((resolve, reject) => {
        const look = () => messages('progress').some((message) => pattern.test(message)) && resolve();
        listeners.add(look);
        look();
        void ended.then(({ error }) =>
          reject(new Error(`The run ended before ${pattern}: ${error?.message}`)),
        );
      }),
  };
}

export const attempt = (subject, options) => start(subject, options).ended;

/** The outcome of a run that must succeed. */
export async function succeeded(ended) {
  const outcome = await ended;
  if (outcome.error) throw outcome.error;
  return outcome;
}

/** A promise to settle by hand. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

export const untilAborted = (signal) =>
  new Promise((_resolve, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
