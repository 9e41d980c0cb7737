// The library's types as one file that needs no other package. Types that come from zod's schemas are written out
// first, in a copy of the source, since users have no zod.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { generateDtsBundle } from "dts-bundle-generator";
import ts from "typescript";

const FROM_SCHEMA = /^z\.output<typeof \w+>$/;

/** The declarations of the domain's types that come from schemas, each with its type. */
function schemaTypes(program) {
  const checker = program.getTypeChecker();
  return program
    .getSourceFiles()
    .filter(({ fileName }) => fileName.includes("/src/domain/"))
    .flatMap(({ statements }) => statements.filter(ts.isTypeAliasDeclaration))
    .filter((node) => FROM_SCHEMA.test(node.type.getText()))
    .map((node) => ({ node, type: checker.getTypeAtLocation(node) }));
}

/** A type in plain TypeScript, with its fields' comments. `nameOf` gives the name of a type that has one. */
function writtenOut(type, checker, nameOf, isTop = false) {
  const inner = (each) => writtenOut(each, checker, nameOf);
  if (!isTop && nameOf(type)) return nameOf(type);
  if (type.flags & ts.TypeFlags.Boolean) return "boolean";
  if (type.isUnion())
    return `(${[...new Set(type.types.map(inner))].join(" | ").replace("false | true", "boolean")})`;
  if (checker.isArrayType(type)) return `${inner(checker.getTypeArguments(type)[0])}[]`;
  if (checker.isTupleType(type)) return `[${checker.getTypeArguments(type).map(inner).join(", ")}]`;
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return checker.typeToString(type);
  const values = type.getStringIndexType();
  if (values) return `Record<string, ${inner(values)}>`;
  const fields = type.getProperties().map((field) => {
    const comment = ts.displayPartsToString(field.getDocumentationComment(checker));
    const isOptional = field.flags & ts.SymbolFlags.Optional;
    const value = inner(checker.getTypeOfSymbol(field));
    return `${comment && `/** ${comment} */\n`}${field.name}${isOptional ? "?" : ""}: ${value};`;
  });
  return `{\n${fields.join("\n")}\n}`;
}

export function declarations(root) {
  const copy = mkdtempSync(join(root, ".dist-types-"));
  try {
    for (const name of ["src", "tsconfig.json"])
      cpSync(join(root, name), join(copy, name), { recursive: true });
    const preferredConfigPath = join(copy, "tsconfig.json");
    const { options } = ts.parseJsonConfigFileContent(
      ts.readConfigFile(preferredConfigPath, ts.sys.readFile).config,
      ts.sys,
      copy,
    );
    const program = ts.createProgram(ts.sys.readDirectory(join(copy, "src/domain")), options);
    const checker = program.getTypeChecker();
    const found = schemaTypes(program);
    const nameOf = (type) => {
      const node =
        found.find((each) => each.type === type)?.node ??
        type.symbol?.declarations?.find(ts.isInterfaceDeclaration);
      const file = node && relative(join(copy, "src/domain"), node.getSourceFile().fileName);
      return file && !file.startsWith("..")
        ? `import("./${file.replace(/\.ts$/, ".js")}").${node.name.text}`
        : undefined;
    };
    for (const { node, type } of found) {
      const { fileName } = node.getSourceFile();
      const plain = `export type ${node.name.text} = ${writtenOut(type, checker, nameOf, true)};`;
      writeFileSync(
        fileName,
        readFileSync(fileName, "utf8").replace(node.getText(), () => plain),
      );
    }
    return generateDtsBundle([{ filePath: join(copy, "src/index.ts"), output: { noBanner: true } }], {
      preferredConfigPath,
    })[0];
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
