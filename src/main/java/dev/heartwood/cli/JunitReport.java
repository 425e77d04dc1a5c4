package dev.heartwood.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A run of checks as CI servers read it. XML cannot hold control characters, so they are spelled out as on a terminal. */
final class JunitReport {
    private JunitReport() {}

    static void write(Path file, JsonNode run, Function<JsonNode, String> workarea) throws IOException {
        Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
        try (Writer out = Files.newBufferedWriter(file)) {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeStartElement("testsuite");
            xml.writeAttribute("name", "heartwood checks");
            xml.writeAttribute("tests", Integer.toString(run.path("items").size()));
            xml.writeAttribute("failures", run.path("failed").asText());
            xml.writeAttribute("errors", "0");
            for (JsonNode check : run.path("items")) {
                xml.writeStartElement("testcase");
                xml.writeAttribute("classname", text(workarea.apply(check)));
                xml.writeAttribute("name", text(check.path("sample_id").asText()));
                if (!check.path("passed").asBoolean()) {
                    xml.writeStartElement("failure");
                    xml.writeAttribute("message", text(String.join("; ", ChecksCommand.faults(check))));
                    xml.writeCharacters(text(check.path("prompt").asText()));
                    xml.writeEndElement();
                }
                xml.writeEndElement();
            }
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    private static String text(String words) {
        return Terminal.visible(words).replace("\uFFFE", "<U+FFFE>").replace("\uFFFF", "<U+FFFF>");
    }
}
