package dev.heartwood.host;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.testing.Client;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.TestDatabase;
import java.io.File;
import java.net.URL;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The WAR with a host's classes added. It is a second deployment, so the build runs it in a JVM of its own. */
@ArquillianTest
class HostSeamsIT {
    @ArquillianResource
    private URL deployed;

    @Deployment(testable = false)
    static WebArchive war() {
        return ServerTest.war().addClasses(BadgeResolver.class, CaptureOnlyStore.class);
    }

    @Test
    void aHostsResolverAndStoreReplaceHeartwoodsOwn() {
        Client anonymous = Client.anonymous("http://127.0.0.1:" + deployed.getPort() + "/heartwood");
        Mcp mcp = new Mcp(anonymous.with("X-Badge", "valid"));
        String save = "{'skillName': 'desk', 'userFeedback': 'Wrong.', 'confirmedByUser': true, 'captureId': 'one'}";

        assertThat(new Mcp(anonymous).post("{}").body()).contains("Show your badge.");
        assertThat(mcp.toolNames()).containsExactly("save_observation");
        assertThat(mcp.ask("resources/list", "{}").at("/result").required("resources"))
                .isEmpty();
        assertThat(mcp.ok("save_observation", save).path("created").asBoolean()).isTrue();
        assertThat(mcp.ok("save_observation", save).path("created").asBoolean()).isFalse();
        mcp.refused("save_observation", save.replace("Wrong", "Right"), "capture_conflict");
        assertThat(TestDatabase.sql("select from observation_record")).isEmpty();
    }

    @Test
    void theHostsClassesCompileAgainstTheSpiJarAlone(@TempDir Path classes) {
        String classPath = Stream.concat(
                        Stream.of(TestDatabase.DIST.resolve("heartwood-spi.jar").toString()),
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry -> entry.contains("jakarta.")))
                .collect(joining(File.pathSeparator));

        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        null,
                        "-nowarn",
                        "-proc:none",
                        "-cp",
                        classPath,
                        "-d",
                        classes.toString(),
                        "src/test/java/dev/heartwood/host/BadgeResolver.java",
                        "src/test/java/dev/heartwood/host/CaptureOnlyStore.java");

        assertThat(status).isZero();
    }
}
