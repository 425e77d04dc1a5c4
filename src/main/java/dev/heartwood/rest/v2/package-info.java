/**
 * The lab ring: governance. Workareas are always explicit here.
 */
@NullMarked
package dev.heartwood.rest.v2;

import org.jspecify.annotations.NullMarked;
