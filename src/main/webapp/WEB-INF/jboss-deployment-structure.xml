<?xml version="1.0" encoding="UTF-8"?>
<jboss-deployment-structure xmlns="urn:jboss:deployment-structure:1.3">
  <deployment>
    <!-- Heartwood checks bearer tokens itself, and publishes the OpenAPI document that the build wrote. -->
    <exclude-subsystems>
      <subsystem name="microprofile-jwt-smallrye"/>
      <subsystem name="microprofile-openapi-smallrye"/>
      <subsystem name="jsf"/>
      <subsystem name="webservices"/>
    </exclude-subsystems>
    <!-- The WAR's own Jackson and silent SLF4J win over the server's. -->
    <exclusions>
      <module name="org.slf4j"/>
      <module name="org.slf4j.impl"/>
      <module name="org.jboss.resteasy.resteasy-jackson2-provider"/>
      <module name="com.fasterxml.jackson.core.jackson-annotations"/>
      <module name="com.fasterxml.jackson.core.jackson-core"/>
      <module name="com.fasterxml.jackson.core.jackson-databind"/>
      <module name="com.fasterxml.jackson.datatype.jackson-datatype-jdk8"/>
      <module name="com.fasterxml.jackson.datatype.jackson-datatype-jsr310"/>
    </exclusions>
    <!--
      EclipseLink, as on Payara. Hibernate updates every column of a changed row, and inserts a row as it was when it was
      persisted and then updates it. The serving role is allowed neither.
    -->
    <dependencies>
      <module name="org.jboss.as.jpa.spi"/>
      <module name="org.jboss.logging"/>
      <module name="org.jboss.vfs"/>
      <!-- For Lucene. -->
      <module name="jdk.management"/>
      <module name="jdk.unsupported"/>
    </dependencies>
    <resources>
      <resource-root path="WEB-INF/wildfly/jipijapa-eclipselink.jar"/>
      <resource-root path="WEB-INF/wildfly/org.eclipse.persistence.asm.jar"/>
      <resource-root path="WEB-INF/wildfly/org.eclipse.persistence.core.jar"/>
      <resource-root path="WEB-INF/wildfly/org.eclipse.persistence.jpa.jar"/>
      <resource-root path="WEB-INF/wildfly/org.eclipse.persistence.jpa.jpql.jar"/>
    </resources>
  </deployment>
</jboss-deployment-structure>
