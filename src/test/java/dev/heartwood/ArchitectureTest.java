package dev.heartwood;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.mcp.Bridge;
import dev.heartwood.observation.Observations;
import dev.heartwood.rest.Needs;
import dev.heartwood.rest.RestApplication;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.heartwood");
    private static final String[] TRANSPORTS =
            packages("rest", "mcp", "tool", "security", "http", "openapi", "monitoring", "traffic");
    private static final String[] COMMANDS = packages("cli", "client", "launcher", "benchmark", "demo", "source");

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.heartwood.(*)..").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void capabilitiesKnowNoTransport() {
        noClasses()
                .that()
                .resideOutsideOfPackages(TRANSPORTS)
                .and()
                .resideOutsideOfPackages(COMMANDS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(TRANSPORTS)
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("jakarta.ws.rs..", "jakarta.servlet.http..", "jakarta.security..")
                .check(SOURCE);
    }

    @Test
    void transportsDoNotReachTheDatabase() {
        noClasses()
                .that()
                .resideInAnyPackage(TRANSPORTS)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Transactions.class, Tx.class, Sql.class)
                .check(SOURCE);
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("store", "journal"))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(EntityManager.class, EntityManagerFactory.class, DataSource.class)
                .check(SOURCE);
    }

    @Test
    void theCommandLineReachesTheServerOnlyOverHttp() {
        String[] server = SOURCE.stream()
                .map(JavaClass::getPackageName)
                .distinct()
                .filter(name -> !List.of(COMMANDS).contains(name + "..") && !name.matches(".*[.](mcp|schema)"))
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideInAnyPackage(COMMANDS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(server)
                .check(SOURCE);
        noClasses()
                .that()
                .resideOutsideOfPackages(COMMANDS)
                .and()
                .doNotBelongToAnyOf(Bridge.class)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(COMMANDS)
                .check(SOURCE);
    }

    @Test
    void noVendorApiAndNothingThatPhonesHomeIsUsed() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "fish.payara..",
                        "org.glassfish..",
                        "org.eclipse.persistence..",
                        "org.hibernate..",
                        "org.jboss..",
                        "dev.langchain4j..",
                        "ai.djl..")
                .check(SOURCE);
        noClasses()
                .that()
                .resideOutsideOfPackages(COMMANDS)
                .and()
                .haveNameNotMatching(
                        "dev[.]heartwood[.](outbound[.]JsonPost|settings[.]Courier|embedding[.]EndpointEncoder|sso[.](Provider([$].*)?|SignIn))")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java[.]net[.](?!URLEncoder).*")
                .check(SOURCE);
        assertThat(getClass().getClassLoader().getResource("ai/djl")).isNull();
    }

    @Test
    void everyPackageIsNamedForWhatItOwnsAndIsNullMarked() {
        noClasses()
                .should()
                .resideInAnyPackage("..util..", "..common..", "..impl..", "..dto..", "..service..")
                .check(SOURCE);
        assertThat(SOURCE.stream().map(JavaClass::getPackage).distinct())
                .allMatch(pkg -> pkg.isAnnotatedWith(NullMarked.class));
    }

    @Test
    void everyResourceIsRegistered() {
        assertThat(SOURCE.stream()
                        .filter(type -> type.isAnnotatedWith(Path.class))
                        .<Class<?>>map(JavaClass::reflect))
                .containsExactlyInAnyOrderElementsOf(RestApplication.RESOURCES);
    }

    @Test
    void noOperationRunsWithoutAnAccessDecision() {
        List<JavaMethod> operations = SOURCE.stream()
                .flatMap(type -> type.getMethods().stream())
                .filter(method -> method.isMetaAnnotatedWith(HttpMethod.class))
                .toList();

        assertThat(operations.stream()
                        .filter(operation -> !decides(operation, new HashSet<>()))
                        .map(JavaMethod::getName))
                .containsExactlyInAnyOrder("healthz", "readyz", "claimBootstrap");
        assertThat(operations.stream()
                        .filter(operation -> !operation.isAnnotatedWith(Needs.class))
                        .map(JavaMethod::getName))
                .containsExactlyInAnyOrder("healthz", "readyz", "claimBootstrap");
    }

    /** So a new transport cannot skip the decision, and an operation with two paths cannot skip it on one. */
    @Test
    void everyUseCaseThatTakesACallerDecides() {
        List<JavaMethod> useCases = SOURCE.stream()
                .filter(type -> type.isAnnotatedWith(Singleton.class) || type.isEquivalentTo(Observations.class))
                .flatMap(type -> type.getMethods().stream())
                .filter(method -> method.getModifiers().equals(Set.of(JavaModifier.PUBLIC)))
                .filter(method ->
                        method.getRawParameterTypes().stream().anyMatch(type -> type.isEquivalentTo(Caller.class)))
                .toList();

        assertThat(useCases).isNotEmpty().allMatch(useCase -> decides(useCase, new HashSet<>()));
    }

    private static boolean decides(JavaCodeUnit code, Set<JavaCodeUnit> seen) {
        if (code.getOwner().isEquivalentTo(Access.class)) {
            return true;
        }
        return seen.add(code)
                && code.getMethodCallsFromSelf().stream()
                        .flatMap(call -> call.getTarget().resolveMember().stream())
                        .filter(target -> target.getOwner().getPackageName().startsWith("dev.heartwood"))
                        .anyMatch(target -> decides(target, seen));
    }

    private static String[] packages(String... names) {
        return Stream.of(names).map(name -> "dev.heartwood." + name + "..").toArray(String[]::new);
    }
}
