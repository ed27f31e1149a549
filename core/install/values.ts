import type { Json } from '../agents/adapter';

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whether the value has all that is wanted. Keys that the agent or the user added to our entry make no difference. */
export function holds(value: unknown, wanted: Json): boolean {
  if (Array.isArray(wanted)) {
    return Array.isArray(value) && value.length === wanted.length && wanted.every((item, at) => holds(value[at], item));
  }
  if (!isTable(wanted)) return value === wanted;
  return isTable(value) && Object.entries(wanted).every(([key, item]) => holds(value[key], item));
}

/** The value inside one object for each key. */
export function nest(path: readonly string[], value: Json): Json {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}
