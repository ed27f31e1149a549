/**
 * An agent's JSON, read a field at a time. Agents add and retype fields between releases, and one that we do not
 * need must not cost a ping; building schemas would also slow the hook that runs before every command.
 */
export class Payload {
  constructor(private readonly value: unknown) {}

  /** Undefined unless the text is a JSON object. PowerShell puts one or two BOMs before it. */
  static parse(text: string): Payload | undefined {
    const json = text.trim();
    try {
      return json.startsWith('{') ? new Payload(JSON.parse(json)) : undefined;
    } catch {
      return undefined;
    }
  }

  has(key: string): boolean {
    return this.at(key).value !== undefined;
  }

  at(key: string): Payload {
    return new Payload(Object.getOwnPropertyDescriptor(this.value ?? {}, key)?.value);
  }

  /** The first of these fields that holds some text. With no key, this value itself. */
  text(...keys: string[]): string | undefined {
    if (keys.length > 0) return keys.map((key) => this.at(key).text()).find(Boolean);
    return typeof this.value === 'string' ? this.value : undefined;
  }

  integer(key: string): number | undefined {
    const { value } = this.at(key);
    return typeof value === 'number' && Number.isSafeInteger(value) ? value : undefined;
  }

  list(key: string): Payload[] {
    const { value } = this.at(key);
    return Array.isArray(value) ? value.map((item) => new Payload(item)) : [];
  }

  toJSON(): unknown {
    return this.value;
  }
}
