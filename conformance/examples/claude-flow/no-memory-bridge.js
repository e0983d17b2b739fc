// A resolve hook. On each decision the package imports its memory bridge, which has no part in
// voting and may download a model. The package carries on when that import fails.

export function resolve(specifier, context, nextResolve) {
  if (specifier.endsWith("/memory-bridge.js")) throw new Error("the memory bridge is turned off");
  return nextResolve(specifier, context);
}
