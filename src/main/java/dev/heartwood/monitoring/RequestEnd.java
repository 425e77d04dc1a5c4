package dev.heartwood.monitoring;

import jakarta.inject.Inject;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.annotation.WebListener;
import jakarta.servlet.http.HttpServletRequest;

@WebListener
public class RequestEnd implements ServletRequestListener {
    @Inject
    private RequestLog log;

    @Override
    public void requestDestroyed(ServletRequestEvent event) {
        log.end((HttpServletRequest) event.getServletRequest());
    }
}
