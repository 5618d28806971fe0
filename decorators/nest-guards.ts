/** Where NestJS records the guards of a class or a method, and the decorators of a method's parameters. */
const GUARDS = "__guards__";
const PARAMETERS = "__routeArguments__";

type Entry = { pipes?: unknown[]; schema?: unknown };

/** Throws if a method has NestJS guards, or pipes or a schema on a parameter, which only `toolcrib/nest` can run. */
export function refuseNestGuards(instance: object, method: object, tool: string): void {
  const owner = instance.constructor ?? Object;
  if (!needsNest(method, owner) && !needsNest(owner, owner)) return;
  throw new Error(
    `Tool \`${tool}\` did not run: it has @UseGuards or pipes, and a direct call would skip them. Use NestTools.for(request) from "toolcrib/nest".`,
  );
}

function needsNest(target: { name?: string }, owner: object): boolean {
  const parameters = recorded(PARAMETERS, owner, target.name);
  return recorded(GUARDS, target).length > 0 || parameters.some((each) => each.pipes?.length || each.schema);
}

function recorded(key: string, target: object, method?: string): Entry[] {
  return Object.values((Reflect.getMetadata(key, target, method as string) ?? {}) as Record<string, Entry>);
}
