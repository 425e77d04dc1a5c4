Heartwood is under the Apache License 2.0, which is in LICENSE. It comes with this software by others.

Payara Micro (lib/payara-micro.jar)
  CDDL 1.1, or GPL 2 with the Classpath Exception. Source: https://github.com/payara/Payara
PostgreSQL (lib/postgres.jar), with the libraries that it links, as packaged by Zonky
  The PostgreSQL License. https://www.postgresql.org/about/licence/ https://github.com/zonkyio/embedded-postgres-binaries
The model all-MiniLM-L6-v2, by Sentence Transformers
  Apache License 2.0. https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2

The libraries below are in the WAR or in lib/cli. Their jars keep the licence and notice files that they came with. All
are unchanged, except that the WAR leaves out ONNX Runtime's debug symbols and the Java 11 variant of one class of
PostgreSQL's driver. The console's lit-html is unpacked, with its licence, in the WAR's console/lit-html.

<#list dependencyMap as entry>
<#assign library = entry.getKey()/>
${library.groupId}:${library.artifactId} ${library.version}
  ${entry.getValue()?join("; ")}. ${library.url!""}
</#list>
