# java -jar openapi-generator-cli.jar generate -c generator.yaml -i "$HEARTWOOD_URL/openapi" -o client
generatorName: java
library: native
invokerPackage: heartwood
apiPackage: heartwood.api
modelPackage: heartwood.model
additionalProperties:
  useJakartaEe: true
  openApiNullable: false
