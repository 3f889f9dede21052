// JSON Schema as a person reads it.

import { h } from "../lib/dom.js";
import { number, prose } from "../lib/format.js";
import { table } from "../lib/parts.js";

const LIMITS = {
  minimum: (n) => `at least ${n}`,
  maximum: (n) => `at most ${n}`,
  maxLength: (n) => `at most ${n} characters`,
  maxItems: (n) => `at most ${n} items`,
};

const between = (items, separator) => items.map((item, n) => [n > 0 && separator, item]);
const literal = (value) => h("code", JSON.stringify(value));

export function typeOf(schema) {
  if (!schema || schema === true) return "any JSON";
  if (schema.$ref) {
    const name = schema.$ref.split("/").at(-1);
    return h("a", { href: `#schema-${name}` }, name);
  }
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return between(options.map(typeOf), " or ");
  if ("const" in schema) return literal(schema.const);
  if (schema.enum) return between(schema.enum.map(literal), " ");
  if (schema.prefixItems) return ["[", between(schema.prefixItems.map(typeOf), ", "), "]"];
  if (schema.type === "array") return ["list of ", typeOf(schema.items)];
  if (schema.properties) return `{${Object.keys(schema.properties).join(", ")}}`;
  if (schema.additionalProperties) return ["map to ", typeOf(schema.additionalProperties)];
  return schema.format ?? schema.type ?? "any JSON";
}

export function limitsOf(schema) {
  const limits = [schema, ...(schema.anyOf ?? [])].flatMap((option) =>
    Object.entries(LIMITS)
      .filter(([keyword]) => keyword in option)
      .map(([keyword, say]) => say(number(option[keyword]))),
  );
  if ("default" in schema) limits.push(`default ${JSON.stringify(schema.default)}`);
  return limits.length > 0 && h("p.quiet", limits.join("; "));
}

/** A field is `{name, schema, required, description, in}`, as an OpenAPI parameter is. */
export const fieldTable = (label, fields) =>
  table(
    label,
    [
      [
        label,
        (field) => [
          h("code", field.name),
          h("span.quiet.small", field.in && ` ${field.in}`, field.required && " required"),
        ],
      ],
      ["Type", ({ schema }) => typeOf(schema)],
      ["Notes", ({ schema, description }) => [prose(description ?? ""), limitsOf(schema)]],
    ],
    fields,
  );

export function schemaCard([name, schema]) {
  const fields = Object.entries(schema.properties ?? {}).map(([field, of]) => ({
    name: field,
    schema: of,
    description: of.description,
    required: schema.required?.includes(field),
  }));
  return h(
    "section.card.padded",
    { id: `schema-${name}` },
    h("h3", name),
    schema.description && h("p", prose(schema.description)),
    fields.length ? h("div.flush", fieldTable("Field", fields)) : h("p", typeOf(schema)),
  );
}
