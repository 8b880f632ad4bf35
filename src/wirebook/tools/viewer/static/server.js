// Asks the server.

/** The server declines, and says why. */
export class Refusal extends Error {}
/** The reading has been replaced, or the server has gone. The next status says which. */
export class Outdated extends Error {}

/** @param {string} question @param {Record<string, string | number | null | undefined>} parameters @param {object} [body] */
export async function ask(question, parameters, body) {
  const given = Object.entries(parameters).filter(([, value]) => value !== null && value !== undefined);
  const url = `api/${question}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`;
  const answer = await fetch(url, body && { method: "POST", body: JSON.stringify(body) })
    .then((response) => response.json())
    .catch(() => ({ isOutdated: true }));
  if (answer?.isOutdated) throw new Outdated();
  if (answer?.error) throw new Refusal(answer.error);
  return answer;
}

/**
 * Gives a function that starts the task, unless that is running: then it runs once more afterwards.
 * So a key that is held down makes no queue. The task returns true to go on by itself.
 * @param {() => Promise<boolean | void>} task
 */
export function oneAtATime(task) {
  let isRunning = false;
  let isDue = false;
  return async () => {
    isDue = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isDue) {
        isDue = false;
        if (await task().catch(unlessOutdated)) isDue = true;
      }
    } finally {
      isRunning = false;
    }
  };
}

/** @param {unknown} error */
export function unlessOutdated(error) {
  if (!(error instanceof Outdated)) throw error;
}
