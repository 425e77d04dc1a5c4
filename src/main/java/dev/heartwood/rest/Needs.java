package dev.heartwood.rest;

import dev.heartwood.access.Verb;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Lets a caller who can never use an operation be told so before its request is read. The decision proper is below. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Needs {
    Verb value();
}
