import { ForbiddenException, type CanActivate, type ExecutionContext } from "@nestjs/common";
import { isObservable, lastValueFrom } from "rxjs";

/** Asks guards in turn, as Nest does. Throws what the first to refuse throws, or a 403. */
export async function passGuards(guards: readonly CanActivate[], context: ExecutionContext): Promise<void> {
  for (const guard of guards) {
    const answer = await guard.canActivate(context);
    if (!(isObservable(answer) ? await lastValueFrom(answer) : answer))
      throw new ForbiddenException("Forbidden resource");
  }
}
