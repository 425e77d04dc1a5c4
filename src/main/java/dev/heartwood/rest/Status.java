package dev.heartwood.rest;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** An operation's status when it succeeds, if that is not 200. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Status {
    int value();

    /** Whether it is 200 when nothing had to be created. */
    boolean orExisting() default false;
}
