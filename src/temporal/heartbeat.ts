import { CancelledFailure, Context } from "@temporalio/activity";

const CHECK_MS = 2000;
/** The client's errors for an activity whose workflow was cancelled, and for one that the server has given up. */
const UNWANTED = ["ActivityCancelledError", "ActivityNotFoundError"];

/** Does `work` while it tells the server that the worker is alive. The signal fires if the result is no longer wanted. */
export async function withHeartbeat<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const context = Context.current();
  const unwanted = new AbortController();
  // A cancellation arrives as the reply to a heartbeat, and the worker holds those back for most of their timeout.
  const askServer = async (): Promise<void> => context.client.activity.heartbeat(context.info.taskToken);
  const beat = (): void => {
    context.heartbeat();
    askServer().catch(
      ({ name }: Error) => UNWANTED.includes(name) && unwanted.abort(new CancelledFailure("CANCELLED")),
    );
  };
  const timer = setInterval(beat, Math.min(CHECK_MS, (context.info.heartbeatTimeoutMs || Infinity) / 4));
  try {
    return await work(AbortSignal.any([context.cancellationSignal, unwanted.signal]));
  } finally {
    clearInterval(timer);
  }
}
