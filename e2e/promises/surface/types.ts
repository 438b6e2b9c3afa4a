// A module's exports as a program sees them. API Extractor would print declarations as they are
// written, which for most of these is a zod schema, and leave out the types that they only mention.
import { dirname } from "node:path";
import ts from "typescript";

const OPTIONS: ts.CompilerOptions = {
  module: ts.ModuleKind.NodeNext,
  lib: ["lib.es2024.d.ts"],
  types: ["node"],
  strict: true,
};

const indent = (text: string) => text.replace(/^/gm, "  ");
const block = (members: string[]) =>
  members.length === 0 ? "{}" : `{\n${indent(members.map((one) => `${one};`).join("\n"))}\n}`;
const angled = (names: string[] = []) => (names.length > 0 ? `<${names.join(", ")}>` : "");
const byName = (a: ts.Symbol, b: ts.Symbol) => (a.name < b.name ? -1 : 1);

/** One report for each declaration file. */
export function reportTypes(entries: string[]): string[] {
  const program = ts.createProgram(entries, OPTIONS);
  const checker = program.getTypeChecker();
  const isOurs = (symbol?: ts.Symbol) =>
    symbol?.declarations?.some((node) => {
      const file = node.getSourceFile();
      return !program.isSourceFileFromExternalLibrary(file) && !isLibrary(file);
    });
  const isLibrary = (file: ts.SourceFile) =>
    dirname(file.fileName) === dirname(ts.getDefaultLibFilePath(OPTIONS));
  return entries.map((entry) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(entry));
    return report(checker, checker.getExportsOfModule(module).sort(byName), isOurs);
  });
}

function report(checker: ts.TypeChecker, exports: ts.Symbol[], isOurs): string {
  const targetOf = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const isType = (symbol: ts.Symbol) => targetOf(symbol).flags & ts.SymbolFlags.Type;
  const declared = (symbol: ts.Symbol) => checker.getDeclaredTypeOfSymbol(targetOf(symbol));
  /** The exported types first. It grows while it is printed. */
  const names = new Map(exports.filter(isType).map((symbol) => [declared(symbol), symbol.name]));
  const exported = new Set(names.keys());

  function nameOf(symbol: ts.Symbol): string {
    if (!isOurs(symbol)) return symbol.name;
    if (!names.has(declared(symbol))) names.set(declared(symbol), symbol.name);
    return names.get(declared(symbol));
  }

  function mention(type: ts.Type): string {
    if (checker.isArrayType(type)) {
      const item = mention(checker.getTypeArguments(type)[0]);
      if (type.symbol.name === "Array" && /^\w+$/.test(item)) return `${item}[]`;
    }
    if (isOurs(type.aliasSymbol)) {
      return nameOf(type.aliasSymbol) + angled(type.aliasTypeArguments?.map(mention));
    }
    if (type.symbol?.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class)) {
      const given = type.target ? checker.getTypeArguments(type) : [];
      const own = given.slice(0, type.target?.typeParameters?.length ?? 0);
      return nameOf(type.symbol) + angled(own.map(mention));
    }
    const isComposite = type.flags & (ts.TypeFlags.Object | ts.TypeFlags.UnionOrIntersection);
    return (isComposite && names.get(type)) || spell(type);
  }

  function spell(type: ts.Type): string {
    if (type.isUnion()) {
      // `origin` is the union as it was written, before named parts were flattened into it.
      return alternatives(type.origin?.isUnion() ? type.origin.types : type.types);
    }
    if (type.isIntersection()) return type.types.map(mention).join(" & ");
    if (checker.isTupleType(type)) {
      return `[${checker.getTypeArguments(type).map(mention).join(", ")}]`;
    }
    if (checker.isArrayType(type)) return `Array<${mention(checker.getTypeArguments(type)[0])}>`;
    if (!(type.flags & ts.TypeFlags.Object)) {
      return checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);
    }
    const members = membersOf(type);
    const isFunction = members.length === 1 && type.getCallSignatures().length === 1;
    return isFunction ? `(${signature(type.getCallSignatures()[0], " =>")})` : block(members);
  }

  function alternatives(types: ts.Type[]): string {
    const all = [...new Set(types.map(mention))].sort().join(" | ");
    return all.replace("false | true", "boolean");
  }

  function membersOf(type: ts.Type): string[] {
    const isPublic = ({ name, valueDeclaration: node }: ts.Symbol) =>
      !name.startsWith("#") &&
      !(
        node && ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier
      );
    const isInherited = (one: ts.Symbol) => type.isClass() && !isOurs(one);
    return [
      ...type.getCallSignatures().map((one) => signature(one)),
      ...checker
        .getIndexInfosOfType(type)
        .map((index) => `[key: ${mention(index.keyType)}]: ${mention(index.type)}`),
      ...type
        .getProperties()
        .filter((one) => isPublic(one) && !isInherited(one))
        .sort(byName)
        .map((one) => field(one, one.flags & ts.SymbolFlags.Optional)),
    ];
  }

  function field(symbol: ts.Symbol, isOptional: unknown): string {
    const type = mention(checker.getTypeOfSymbol(symbol));
    // A parameter that is taken apart has no name.
    const name = checker.symbolToString(symbol).replace(/^\{.*/s, "options");
    if (!isOptional) return `${name}: ${type}`;
    return `${name}?: ${type.replace(/ \| undefined(?=$| \| \{)|^undefined \| /, "")}`;
  }

  function signature(one: ts.Signature, arrow = ":"): string {
    const generics = one.typeParameters?.map((parameter) => {
      const bound = parameter.getConstraint();
      return parameter.symbol.name + (bound ? ` extends ${mention(bound)}` : "");
    });
    const parameters = one.parameters.map((parameter) => {
      const node = parameter.valueDeclaration;
      return (node.dotDotDotToken ? "..." : "") + field(parameter, node.questionToken);
    });
    const guard = checker.getTypePredicateOfSignature(one);
    const result = guard
      ? `${guard.parameterName} is ${mention(guard.type)}`
      : mention(one.getReturnType());
    return `${angled(generics)}(${parameters.join(", ")})${arrow} ${result}`;
  }

  function value(symbol: ts.Symbol): string[] {
    const { flags } = targetOf(symbol);
    const isTypeOnly = symbol.declarations.some(ts.isTypeOnlyExportDeclaration);
    if (isTypeOnly || !(flags & ts.SymbolFlags.Value)) return [];
    const type = checker.getTypeOfSymbol(targetOf(symbol));
    // A schema that `export type *` lets through is no value to a program.
    if (type.getProperty("_zod")) return [];
    const forms = [
      ...type.getCallSignatures().map((one) => `function ${symbol.name}${signature(one)}`),
      ...type.getConstructSignatures().map((one) => `new ${symbol.name}${signature(one)}`),
    ];
    return forms.length > 0 ? forms : [`const ${symbol.name}: ${mention(type)}`];
  }

  function definition(type: ts.Type, name: string): string {
    const generics = (type.aliasSymbol ?? type.symbol)?.declarations?.[0].typeParameters;
    return `type ${name}${angled(generics?.map((one) => one.getText()))} = ${spell(type)}`;
  }
  const open = [
    ...exports.flatMap(value),
    ...exports.filter(isType).map((symbol) => definition(declared(symbol), symbol.name)),
  ];
  const mentioned: string[] = [];
  for (const [type, name] of names) if (!exported.has(type)) mentioned.push(definition(type, name));
  const rest =
    mentioned.length > 0 ? ["// Not exported, but part of the above", ...mentioned.sort()] : [];
  return `${[...open.map((text) => `export ${text}`), ...rest].join("\n\n")}\n`;
}
